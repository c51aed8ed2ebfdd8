import { InputError } from '../../../core/errors.ts'
import { examples } from '../../../core/format.ts'
import { splitName, splitOfFile } from '../splits.ts'
import { type Matchable, matchByTruth } from './match-truth.ts'
import { matchByWords } from './match-words.ts'
import type { Clues, Target } from './prediction.ts'

/** The sample of each row: by its id, or else by what it tells of the sample. */
export function matchRows<Sample extends Matchable>(
  targets: readonly Target[],
  samples: Sample[],
  path: string,
  isSplitGiven: boolean,
): (Sample | undefined)[] {
  const byId = new Map(samples.map((sample) => [sample.sourceId, sample]))
  const matches = targets.map(({ id }) => (id === undefined ? undefined : byId.get(id)))
  // Ids of which none is the dataset's are the log's own.
  const idsCount = matches.some(Boolean)
  const isOpen = ({ id, clues }: Target): unknown =>
    clues && (id === undefined || (!idsCount && clues.expression && (clues.image || clues.truth)))
  const open = targets.flatMap((target, index) => (isOpen(target) ? index : []))
  if (open.length === 0) return matches
  if (!isSplitGiven) checkNamedSplit(path, samples)
  const taken = new Set(matches)
  const found = matchByClues(
    open.map((index) => targets[index]?.clues as Clues),
    samples.filter((sample) => !taken.has(sample)),
    path,
  )
  for (const [place, index] of open.entries()) matches[index] = found[place]
  return matches
}

/**
 * A harness writes one file for each split, and RefCOCO's families share their boxes, so a single split is chosen:
 * the one in the file's name, or else the one that fits the most rows. Rows that name their images may span splits.
 */
function matchByClues<Sample extends Matchable>(
  rows: Clues[],
  samples: Sample[],
  path: string,
): (Sample | undefined)[] {
  const namesImages = rows.every(({ image }) => image)
  const match = (members: Sample[]): (Sample | undefined)[] =>
    !namesImages && rows.some(({ truth }) => truth?.length) ? matchByTruth(rows, members) : matchByWords(rows, members)
  const countOf = (matches: (Sample | undefined)[]): number => matches.filter(Boolean).length
  const splits = Map.groupBy(samples, ({ split }) => split ?? '')
  const inNamed = splits.get(splitName(splitOfFile(path)))
  if (inNamed || splits.size < 2) return match(inNamed ?? samples)
  const [best, second] = [...splits]
    .map(([split, members]) => ({ split, matches: match(members) }))
    .map((attempt) => ({ ...attempt, count: countOf(attempt.matches) }))
    .sort((a, b) => b.count - a.count)
  if (!best?.count) return []
  const across =
    rows.every(({ image, expression }) => image || expression) && best.count < rows.length ? match(samples) : []
  // A few rows more are those that another family happens to share.
  if (countOf(across) > best.count * (/^g?refcoco/.test(best.split) ? 1.05 : 1)) return across
  if (best.count === second?.count)
    throw new InputError(`${path} fits ${best.split} and ${second.split} equally well. Name its split (--split).`)
  return best.matches
}

/** Refuses a file whose name is that of another RefCOCO split than the dataset has, since their boxes would match. */
function checkNamedSplit(path: string, samples: Matchable[]): void {
  const named = splitOfFile(path)
  const splits = [...new Set(samples.map(({ split }) => split ?? ''))]
  if (!named.family || splits.includes(splitName(named)) || !splits.every((split) => /^g?refcoco/.test(split))) return
  throw new InputError(
    `By its name, ${path} is for ${splitName(named)}, but the dataset has ${examples(splits, 8)}. To use one of those, name it (--split).`,
  )
}
