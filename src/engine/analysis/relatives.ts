import { differingKeys, sameExcept } from '../../core/runs/differences.ts'
import { addressesOf } from '../../core/runs/record.ts'
import type { Database } from '../store/database.ts'
import { repliesOpenTo } from '../store/reply-sources.ts'
import { sampleIdsOf } from '../store/run-samples.ts'
import { listRuns, type Run } from '../store/runs.ts'

/** The runs on this one's dataset whose configs are its own but for the keys that match. Oldest first, itself included. */
export function runsLike(db: Database, run: Pick<Run, 'record' | 'datasetId' | 'labels'>, ignored?: RegExp): Run[] {
  const own = run.record
  if (!own) return []
  return listRuns(db)
    .filter(({ datasetId, labels }) => datasetId === run.datasetId && labels === run.labels)
    .filter(({ record }) => record && sameExcept(own, record, ignored))
    .reverse()
}

/** Whether it may use the other's replies, or needs none. */
export function isMadeFrom(db: Database, run: Run, other: Run): boolean {
  const owners = repliesOpenTo(db, run).map(({ owner }) => owner)
  const isServed = run.record !== null && addressesOf(run.record).length > 0
  // Runs from before replies had owners know only their parent.
  return !isServed || owners.includes(other.owner) || (run.parentId === other.id && owners.includes(''))
}

/**
 * Of runs that are alike, those that can be taken to have asked the same model as this one. Where one config was run
 * twice, the model has probably changed in between, and only runs that share replies belong together.
 */
export function ofSameModel(db: Database, run: Run, alike: readonly Run[]): Run[] {
  const areKin = (a: Run, b: Run): boolean => a.owner === b.owner || isMadeFrom(db, a, b) || isMadeFrom(db, b, a)
  const areTwins = (a: Run, b: Run): boolean =>
    a.total === b.total && !areKin(a, b) && differingKeys(a.record, b.record).length === 0
  const hasTwins = alike.some((a) => [run, ...alike].some((b) => areTwins(a, b)))
  return alike.filter((other) => !hasTwins || areKin(run, other))
}

export function holdsExactly(db: Database, run: Run, sampleIds: readonly number[]): boolean {
  return run.total === sampleIds.length && sampleIdsOf(db, run.id).every((id, index) => id === sampleIds[index])
}
