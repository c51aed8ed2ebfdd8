import { ByImage, differenceOf, type Interval, type Rate, rateOf } from '../statistics/statistics.ts'
import { type Baseline, type BaselineHits, baselinesOf } from './baselines.ts'
import type { ProbeName } from './probes.ts'

/** A derived sample and its source, both answered. */
export interface Pair {
  sampleId: number
  sourceId: number
  /** The source's, which is the unit of chance. */
  imageId: number
  isRight: boolean
  wasRight: boolean
  isSame: boolean
  gaveNone: boolean
  hits: BaselineHits
}

export interface ProbeFigures {
  /** Those that both runs answered. */
  samples: number
  images: number
  accuracy: number | null
  accuracyInterval: Interval | null
  /** Of the run itself, on the same samples. */
  sourceAccuracy: number | null
  /** `accuracy` less `sourceAccuracy`. */
  difference: number | null
  /** 95%, of the difference; paired, and clustered by the source's image. */
  interval: Interval | null
  pValue: number | null
  sameAnswer: number | null
  sameInterval: Interval | null
  /** Of the samples that the run had right, those with the same answer. */
  sameWhereRight: Rate
  /** The share with no box. */
  noAnswer: number | null
  /** Samples that only the run has right, and that only the probe has. */
  lost: number
  gained: number
  /** The best baseline on these samples. Blank leaves only the mean box, and none of them answers "no target". */
  chance: Baseline | null
}

export function byImageOf<Item extends { imageId: number }>(
  items: readonly Item[],
  valueIn: (item: Item) => boolean | number,
): ByImage {
  const values = new ByImage()
  for (const item of items) values.add(item.imageId, Number(valueIn(item)))
  return values
}

export function figuresOf(name: ProbeName, pairs: readonly Pair[]): ProbeFigures {
  const rate = (field: keyof Pair & `${'is' | 'was' | 'gave'}${string}`, among = pairs): Rate =>
    rateOf(byImageOf(among, (pair) => pair[field]))
  const [right, same] = [rate('isRight'), rate('isSame')]
  const { baselines } = baselinesOf(name === 'erase' ? [] : pairs)
  return {
    samples: pairs.length,
    images: right.images,
    accuracy: right.accuracy,
    accuracyInterval: right.interval,
    sourceAccuracy: rate('wasRight').accuracy,
    ...differenceOf(byImageOf(pairs, ({ isRight, wasRight }) => Number(isRight) - Number(wasRight))),
    sameAnswer: same.accuracy,
    sameInterval: same.interval,
    sameWhereRight: rate(
      'isSame',
      pairs.filter(({ wasRight }) => wasRight),
    ),
    noAnswer: rate('gaveNone').accuracy,
    lost: pairs.filter(({ isRight, wasRight }) => wasRight && !isRight).length,
    gained: pairs.filter(({ isRight, wasRight }) => isRight && !wasRight).length,
    chance: baselines.find((baseline) => name !== 'blank' || baseline.name === 'mean') ?? null,
  }
}
