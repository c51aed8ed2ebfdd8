import { boxFromNumbers } from '../../../core/answers/conventions.ts'
import { type Box, type Size, square, toXyxy } from '../../../core/geometry/box.ts'
import { imageIdentity } from '../image-names.ts'
import type { Clues } from './prediction.ts'

export interface Matchable {
  sourceId: string
  image: string
  expression: string
  truth: Box[] | null
  split: string | null
  size: Size | null
}

/** In pixels. Some harnesses round their ground-truth boxes. */
export const TOLERANCE = 1.5
/** Of the grid that finds boxes by their corner: in pixels, or in thousandths of the image. */
const CELL = 20

/** For rows that do not name their image: by the ground-truth box, and then by the words. */
export function matchByTruth<Sample extends Matchable>(rows: Clues[], samples: Sample[]): (Sample | undefined)[] {
  const isRelative = rows[0]?.convention !== undefined
  const grid = Map.groupBy(samples, ({ truth, size }) => {
    const [box] = truth ?? []
    if (!box || (isRelative && !size)) return ''
    return isRelative && size
      ? cellOf((box.x1 / size.width) * 1000, (box.y1 / size.height) * 1000)
      : cellOf(box.x1, box.y1)
  })
  const absent = samples.filter(({ truth }) => truth?.length === 0)
  const matches: (Sample | undefined)[] = rows.map(() => undefined)
  const located = rows.map((clues, index) => ({
    clues,
    index,
    siblings: clues.truth?.length === 0 ? absent : samplesOfObject(clues, grid),
  }))
  for (const [first, group] of Map.groupBy(located, ({ siblings }) => siblings[0])) {
    if (!first) continue
    const free = new Set(group[0]?.siblings)
    const claim = (index: number, sample: Sample | undefined): void => {
      matches[index] = sample
      if (sample) free.delete(sample)
    }
    for (const { clues, index } of group) claim(index, withWords(clues.expression ?? clues.echo ?? '', [...free])[0])
    // Without words, only the order tells an object's expressions apart, and only if none is left out.
    const wordless = group.filter(({ clues, index }) => clues.expression === undefined && !matches[index])
    if (wordless.length === free.size) for (const { index } of wordless) claim(index, [...free][0])
  }
  return matches
}

function cellOf(x: number, y: number): string {
  return `${Math.floor(x / CELL)},${Math.floor(y / CELL)}`
}

function truthIn({ truth, convention }: Clues, image: Size): Box[] {
  if (!convention) return truth ?? []
  return truth?.map((box) => boxFromNumbers({ numbers: toXyxy(box), order: 'xyxy' }, convention, { image })) ?? []
}

/** The samples about the object whose box is nearest to the row's. */
function samplesOfObject<Sample extends Matchable>(clues: Clues, grid: Map<string, Sample[]>): Sample[] {
  const [box] = truthIn(clues, square(1000))
  if (!box) return []
  const steps = [-CELL, 0, CELL]
  const near = steps
    .flatMap((dx) => steps.flatMap((dy) => grid.get(cellOf(box.x1 + dx, box.y1 + dy)) ?? []))
    .filter((sample) => fitsImage(clues, sample) && truthGap(clues, sample) <= TOLERANCE)
  return nearest(clues, near)
}

function fitsImage({ size, image }: Clues, sample: Matchable): boolean {
  if (size && sample.size && (size.width !== sample.size.width || size.height !== sample.size.height)) return false
  return !image || imageIdentity(image) === imageIdentity(sample.image)
}

export function nearest<Sample extends Matchable>(clues: Clues, samples: Sample[]): Sample[] {
  const gaps = samples.map((sample) => truthGap(clues, sample))
  const least = gaps.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY)
  return samples.filter((_, at) => (gaps[at] as number) < least + 0.005)
}

/** The largest difference between the row's true corners and the sample's, in pixels. */
export function truthGap(clues: Clues, { truth, size }: Matchable): number {
  const own = truthIn(clues, size ?? square(1)).flatMap(toXyxy)
  const other = truth?.flatMap(toXyxy)
  if (other?.length !== own.length) return Number.POSITIVE_INFINITY
  return own.reduce((gap, edge, at) => Math.max(gap, Math.abs(edge - (other[at] as number))), 0)
}

/** Harnesses use the raw text, with its capitals and punctuation, where most datasets have the tokenised one. */
export function plain(text: string): string {
  return text
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
}

export function withWords<Sample extends Matchable>(text: string, samples: Sample[]): Sample[] {
  const words = plain(text)
  return words ? samples.filter(({ expression }) => plain(expression) === words) : []
}
