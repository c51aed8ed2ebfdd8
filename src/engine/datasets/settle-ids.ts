import { InputError } from '../../core/errors.ts'
import { type Box, bestIou } from '../../core/geometry/box.ts'
import { imageKey } from './image-names.ts'
import type { ReadSample } from './read-sample.ts'

export interface StoredSample {
  id: string
  image: string
  expression: string
  split: string | null
  /** As JSON. */
  truth: string | null
}

/**
 * Gives every sample its final id. A row without an id of its own takes that of the stored sample with the same
 * split, image and words, wherever it now stands in its file, and otherwise one that was never used.
 */
export function settleIds(samples: ReadSample[], stored: StoredSample[]): ReadSample[] {
  const given = new Set<string>()
  for (const { id } of samples.filter((sample) => !sample.idIsDerived)) {
    if (given.has(id)) throw new InputError(`The id "${id}" names more than one row. Ids must be unique in a dataset.`)
    given.add(id)
  }
  const derived = samples.filter((sample) => sample.idIsDerived)
  if (derived.length === 0) return samples

  const unclaimed = Map.groupBy(
    stored.filter(({ id }) => !given.has(id)),
    contentKey,
  )
  const matches = new Map<ReadSample, string>()
  for (const [key, rows] of Map.groupBy(unclaimed.size > 0 ? derived : [], contentKey))
    pairUp(rows, unclaimed.get(key) ?? [], matches)

  const taken = new Set([...given, ...stored.map(({ id }) => id)])
  const copies = new Map<string, number>()
  const unused = (proposal: string): string => {
    let id = proposal
    while (taken.has(id)) {
      const copy = (copies.get(proposal) ?? 1) + 1
      copies.set(proposal, copy)
      id = `${proposal}-${copy}`
    }
    taken.add(id)
    return id
  }
  return samples.map((sample) => {
    const id = sample.idIsDerived ? (matches.get(sample) ?? unused(sample.id)) : sample.id
    return id === sample.id ? sample : { ...sample, id }
  })
}

function contentKey({ split, image, expression }: Pick<StoredSample, 'split' | 'image' | 'expression'>): string {
  return `${split ?? ''}\0${imageKey(image)}\0${expression.normalize()}`
}

/** The same words can name several objects of one image, so boxes decide: equal ones first, then overlapping ones. */
function pairUp(rows: ReadSample[], stored: StoredSample[], matches: Map<ReadSample, string>): void {
  const byTruth = Map.groupBy(stored, ({ truth }) => truth ?? 'null')
  const changed = rows.filter((row) => {
    const same = byTruth.get(JSON.stringify(row.truth))?.shift()
    if (same) matches.set(row, same.id)
    return !same
  })
  const left = new Set([...byTruth.values()].flat())
  for (const row of changed) {
    const overlap = ({ truth }: StoredSample): number =>
      Math.max(0, ...(row.truth ?? []).map((box) => bestIou(JSON.parse(truth ?? '[]') as Box[], box)))
    const [nearest] = [...left].sort((a, b) => overlap(b) - overlap(a))
    const isOnlyPair = changed.length === 1 && left.size === 1
    if (!nearest || !(isOnlyPair || overlap(nearest) > 0.5)) continue
    matches.set(row, nearest.id)
    left.delete(nearest)
  }
}
