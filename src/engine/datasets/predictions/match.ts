import { InputError } from '../../../core/errors.ts'
import { examples } from '../../../core/format.ts'
import type { Box, Size } from '../../../core/geometry/box.ts'
import { cocoIdOf, lastPart } from '../image-names.ts'
import { splitName, splitOfFile } from '../splits.ts'

/** What a harness that keeps no sample ids records about a sample. */
export interface Clues {
  truth: Box
  /** The truth is in fractions of the image. */
  isRelative?: boolean
  size?: Size | undefined
  image?: string | undefined
  expression?: string
  /** Words of the reply that may repeat the expression. */
  echo?: string | undefined
}

export interface Matchable {
  sourceId: string
  image: string
  expression: string
  truth: Box[] | null
  split: string | null
  size: Size | null
}

/** In pixels. Some harnesses round their true boxes. */
const TOLERANCE = 1.5
/** Of the grid that finds boxes by their corner: in pixels, or in thousandths of the image. */
const CELL = 20

export function matchByIds<Sample extends Matchable>(ids: string[], samples: Sample[]): (Sample | undefined)[] {
  const byId = new Map(samples.map((sample) => [sample.sourceId, sample]))
  return ids.map((id) => byId.get(id))
}

/**
 * A harness writes one file for each split, and RefCOCO's families share their boxes, so a single split is chosen:
 * the one in the file's name, or else the one that fits the most rows.
 */
export function matchByClues<Sample extends Matchable>(
  rows: Clues[],
  samples: Sample[],
  path: string,
): (Sample | undefined)[] {
  const splits = Map.groupBy(samples, ({ split }) => split ?? '')
  const named = splitOfFile(path)
  const inNamed = splits.get(splitName(named))
  if (inNamed) return matchInSplit(rows, inNamed)
  const [best, second] = [...splits]
    .map(([split, members]) => ({ split, matches: matchInSplit(rows, members) }))
    .map((attempt) => ({ ...attempt, count: attempt.matches.filter(Boolean).length }))
    .sort((a, b) => b.count - a.count)
  if (best?.count && best.count === second?.count) {
    throw new InputError(`${path} fits ${best.split} and ${second.split} equally well. Name its split (--split).`)
  }
  return best?.matches ?? []
}

/** Refuses a file whose name is that of another RefCOCO split than the dataset has, since their boxes would match. */
export function checkNamedSplit(path: string, samples: Matchable[]): void {
  const named = splitOfFile(path)
  const splits = [...new Set(samples.map(({ split }) => split ?? ''))]
  if (!named.family || splits.includes(splitName(named)) || !splits.every((split) => /^g?refcoco/.test(split))) return
  throw new InputError(
    `By its name, ${path} is for ${splitName(named)}, but the dataset has ${examples(splits, 8)}. To use one of those, name it (--split).`,
  )
}

function matchInSplit<Sample extends Matchable>(rows: Clues[], samples: Sample[]): (Sample | undefined)[] {
  const isRelative = rows[0]?.isRelative
  const grid = Map.groupBy(samples, ({ truth, size }) => {
    const [box] = truth ?? []
    if (!box || (isRelative && !size)) return ''
    return isRelative && size
      ? cellOf((box.x1 / size.width) * 1000, (box.y1 / size.height) * 1000)
      : cellOf(box.x1, box.y1)
  })
  const matches: (Sample | undefined)[] = rows.map(() => undefined)
  const located = rows.map((clues, index) => ({ clues, index, siblings: samplesOfObject(clues, grid) }))
  for (const [first, group] of Map.groupBy(located, ({ siblings }) => siblings[0])) {
    if (!first) continue
    const free = new Set(group[0]?.siblings)
    const claim = (index: number, sample: Sample | undefined): void => {
      matches[index] = sample
      if (sample) free.delete(sample)
    }
    for (const { clues, index } of group) {
      const words = plain(clues.expression ?? clues.echo ?? '')
      claim(
        index,
        [...free].find(({ expression }) => words && plain(expression) === words),
      )
    }
    // Without words, only the order tells an object's expressions apart, and only if none is left out.
    const wordless = group.filter(({ clues, index }) => clues.expression === undefined && !matches[index])
    if (wordless.length === free.size) for (const { index } of wordless) claim(index, [...free][0])
  }
  return matches
}

function cellOf(x: number, y: number): string {
  return `${Math.floor(x / CELL)},${Math.floor(y / CELL)}`
}

/** The samples about the object whose box is nearest to the row's. */
function samplesOfObject<Sample extends Matchable>(clues: Clues, grid: Map<string, Sample[]>): Sample[] {
  const scale = clues.isRelative ? 1000 : 1
  const steps = [-CELL, 0, CELL]
  const near = steps
    .flatMap((dx) =>
      steps.flatMap((dy) => grid.get(cellOf(clues.truth.x1 * scale + dx, clues.truth.y1 * scale + dy)) ?? []),
    )
    .map((sample) => ({ sample, distance: distance(clues, sample) }))
    .filter(({ distance }) => distance <= TOLERANCE)
  const least = Math.min(...near.map(({ distance }) => distance))
  return near.filter(({ distance }) => distance < least + 0.005).map(({ sample }) => sample)
}

function distance({ truth, isRelative, size, image }: Clues, sample: Matchable): number {
  const [box, ...more] = sample.truth ?? []
  const otherSize = size && sample.size && (size.width !== sample.size.width || size.height !== sample.size.height)
  if (!box || more.length > 0 || otherSize) return Number.POSITIVE_INFINITY
  const { width, height } = (isRelative && sample.size) || { width: 1, height: 1 }
  const gaps = [
    truth.x1 * width - box.x1,
    truth.y1 * height - box.y1,
    truth.x2 * width - box.x2,
    truth.y2 * height - box.y2,
  ]
  const gap = Math.max(...gaps.map(Math.abs))
  return gap <= TOLERANCE && image && pictureOf(image) !== pictureOf(sample.image) ? Number.POSITIVE_INFINITY : gap
}

function pictureOf(name: string): string | number {
  return cocoIdOf(name) ?? lastPart(name)
}

/** Harnesses use the raw text, with its capitals and punctuation, where most datasets have the tokenised one. */
function plain(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
}
