import { cocoIdOf, imageIdentity } from '../image-names.ts'
import { type Matchable, nearest, plain, TOLERANCE, truthGap, withWords } from './match-truth.ts'
import type { Clues } from './prediction.ts'

/** By image and expression. Where a pair comes more than once, the ground-truth box decides, and then the order. */
export function matchByWords<Sample extends Matchable>(rows: Clues[], samples: Sample[]): (Sample | undefined)[] {
  const byImage = Map.groupBy(samples, ({ image }) => imageIdentity(image))
  const byWords = rows.every(({ image }) => image)
    ? undefined
    : Map.groupBy(samples, ({ expression }) => plain(expression))
  const prompt = sharedEnds(rows)

  const candidatesOf = (clues: Clues): Sample[] => {
    const { image, expression, split, truth } = clues
    const onImage = image ? inSameFolder(image, byImage.get(imageIdentity(image)) ?? []) : undefined
    const worded = (text: string): Sample[] => (onImage ? withWords(text, onImage) : (byWords?.get(plain(text)) ?? []))
    let found = expression === undefined ? (onImage ?? []) : worded(expression)
    if (expression && found.length === 0) found = worded(expression.slice(prompt.start, expression.length - prompt.end))
    const narrow = (some: Sample[]): void => {
      if (some.length > 0) found = some
    }
    if (found.length > 1 && split) narrow(found.filter((sample) => sample.split === split))
    if (found.length > 1 && truth)
      narrow(
        nearest(
          clues,
          found.filter((sample) => truthGap(clues, sample) <= TOLERANCE),
        ),
      )
    return found
  }

  const matches: (Sample | undefined)[] = rows.map(() => undefined)
  const taken = new Set<Sample>()
  const located = rows.map((clues, index) => ({ index, clues, candidates: candidatesOf(clues) }))
  const groups = Map.groupBy(located, ({ candidates }) => candidates.map(({ sourceId }) => sourceId).join('\0'))
  // Rows that are sure of their sample go first.
  for (const group of [...groups.values()].sort(
    (a, b) => (a[0]?.candidates.length ?? 0) - (b[0]?.candidates.length ?? 0),
  )) {
    const free = group[0]?.candidates.filter((sample) => !taken.has(sample)) ?? []
    // With some rows left out, the order tells nothing, unless the samples are all the same question.
    const questions = new Set(
      free.map(({ image, expression, truth }) => JSON.stringify([image, plain(expression), truth])),
    )
    if (group.length < free.length && questions.size > 1) continue
    for (const [place, sample] of free.slice(0, group.length).entries()) {
      matches[group[place]?.index as number] = sample
      taken.add(sample)
    }
  }
  return matches
}

/** A log may hold the whole prompt. The words that all its rows start and end with are the prompt's own. */
function sharedEnds(rows: Clues[]): { start: number; end: number } {
  const [first = '', ...others] = new Set(rows.flatMap(({ expression }) => expression ?? []))
  const shared = (at: (text: string, count: number) => string | undefined): number => {
    let count = 0
    while (others.length > 0 && count < first.length && others.every((text) => at(text, count) === at(first, count)))
      count++
    return count
  }
  const head = first.slice(
    0,
    shared((text, count) => text[count]),
  )
  const tail = first.slice(first.length - shared((text, count) => text.at(-1 - count)))
  return {
    start: head.replace(/[\p{Script=Latin}\d]+$/u, '').length,
    end: tail.replace(/^[\p{Script=Latin}\d]+/u, '').length,
  }
}

/** Of images with one file name, those whose folders agree furthest. `val/1.jpg` is never `train/1.jpg`. */
function inSameFolder<Sample extends Matchable>(written: string, samples: Sample[]): Sample[] {
  if (cocoIdOf(written) !== null) return samples
  const foldersOf = (name: string): string[] => name.toLowerCase().split(/[\\/]/).slice(0, -1).reverse()
  const own = foldersOf(written)
  const agreement = ({ image }: Sample): number => {
    const other = foldersOf(image)
    const differs = other.findIndex((folder, at) => folder !== own[at])
    const areSplits = [own[0], other[0]].every((folder) => /^(train|val|test)/.test(folder ?? ''))
    return differs === 0 && areSplits ? -1 : differs < 0 ? other.length : differs
  }
  const scores = samples.map(agreement)
  const best = scores.reduce((a, b) => Math.max(a, b), 0)
  return samples.filter((_, at) => scores[at] === best)
}
