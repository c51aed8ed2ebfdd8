import { type BenchmarkRule, underRule } from '../geometry/benchmark-rule.ts'
import { answerOverlap, area, type Box, distinctObjects, type Size } from '../geometry/box.ts'
import { passes, type ScoringRule, STANDARD_RULE } from '../scoring/score.ts'
import { ByImage, type Interval, meanOf, rateOf } from '../statistics/statistics.ts'

/** Ways to answer without reading the expression, from a dataset's labels alone. */
export const BASELINES = {
  random: 'a random labelled object',
  largest: 'the largest labelled object',
  central: 'the most central labelled object',
  mean: "the dataset's mean box",
} as const
export type BaselineName = keyof typeof BASELINES
export const BASELINE_NAMES = Object.keys(BASELINES) as BaselineName[]

interface Labelled {
  imageId: number
  truth: Box[] | null
  size: Size | null
}

/** Each baseline's chance on one sample, null where it needs the image's size, and the labelled objects of its image. */
export type BaselineHits = Record<BaselineName, number | null> & { objects: number }

/** In fractions of the image. */
function meanBoxOf(labels: readonly Labelled[]): Box | null {
  const sum = { x1: 0, y1: 0, x2: 0, y2: 0 }
  let count = 0
  for (const { truth, size } of labels)
    for (const { x1, y1, x2, y2 } of size && truth ? truth : []) {
      const { width, height } = size as Size
      sum.x1 += x1 / width
      sum.y1 += y1 / height
      sum.x2 += x2 / width
      sum.y2 += y2 / height
      count++
    }
  return count > 0 ? stretched(sum, { width: 1 / count, height: 1 / count }) : null
}

function stretched({ x1, y1, x2, y2 }: Box, { width, height }: Size): Box {
  return { x1: x1 * width, y1: y1 * height, x2: x2 * width, y2: y2 * height }
}

/** `labels` are the whole dataset's, since an image's other samples tell its other objects. */
export function baselinesOn(
  labels: readonly Labelled[],
  benchmark: BenchmarkRule,
  rule: ScoringRule = STANDARD_RULE,
): (sample: Labelled) => BaselineHits {
  const byImage = Map.groupBy(labels, ({ imageId }) => imageId)
  const objectsOf = new Map<number, Box[]>()
  const meanBox = meanBoxOf(labels)
  return ({ imageId, truth, size }) => {
    const objects =
      objectsOf.get(imageId) ?? distinctObjects(byImage.get(imageId)?.flatMap((on) => on.truth ?? []) ?? [])
    objectsOf.set(imageId, objects)
    // One box is wrong for no target, and for several.
    const target = truth?.length === 1 ? truth[0] : undefined
    const hit = (box: Box): number =>
      Number(target !== undefined && passes(answerOverlap(underRule([box], benchmark)[0] as Box, target), rule))
    const hits = objects.map(hit)
    const ofBest = (merit: (box: Box) => number): number => {
      const merits = objects.map(merit)
      const best = merits.reduce((most, each) => Math.max(most, each), -Infinity)
      // A tie is settled by lot.
      return meanOf(hits.filter((_, at) => merits[at] === best)) ?? 0
    }
    return {
      random: meanOf(hits) ?? 0,
      largest: ofBest(area),
      central: size && ofBest(({ x1, y1, x2, y2 }) => -Math.hypot(x1 + x2 - size.width, y1 + y2 - size.height)),
      mean: size && meanBox && hit(stretched(meanBox, size)),
      objects: objects.length,
    }
  }
}

export interface Baseline {
  name: BaselineName
  samples: number
  accuracy: number
  /** 95%, clustered by image. */
  interval: Interval | null
}

export interface Baselines {
  /** The most accurate first. */
  baselines: Baseline[]
  /** Labelled objects in a sample's image, on average. */
  meanObjects: number | null
}

/** Where most images have one labelled object, choosing among the labels would be reading the answer, so only the mean box is given. */
export function baselinesOf(samples: readonly { imageId: number; hits: BaselineHits }[]): Baselines {
  const hasChoice = 2 * samples.filter(({ hits }) => hits.objects > 1).length > samples.length
  const baselines = BASELINE_NAMES.filter((name) => hasChoice || name === 'mean').flatMap((name) => {
    const byImage = new ByImage()
    for (const { imageId, hits } of samples) if (hits[name] !== null) byImage.add(imageId, hits[name])
    const { scored, accuracy, interval } = rateOf(byImage)
    return accuracy === null ? [] : [{ name, samples: scored, accuracy, interval }]
  })
  return {
    baselines: baselines.sort((a, b) => b.accuracy - a.accuracy),
    meanObjects: meanOf(samples.map(({ hits }) => hits.objects)),
  }
}
