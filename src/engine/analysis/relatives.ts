import { sameExcept } from '../../core/methods/config-differences.ts'
import { resolveConfig } from '../../core/methods/resolve-config.ts'
import type { Database } from '../store/database.ts'
import { sampleIdsOf } from '../store/run-samples.ts'
import { listRuns, type Run } from '../store/runs.ts'

/** The runs on this one's dataset whose configs are its own but for the keys that match. Oldest first, itself included. */
export function runsLike(db: Database, run: Pick<Run, 'settings' | 'datasetId'>, ignored?: RegExp): Run[] {
  if (!run.settings) return []
  const config = resolveConfig(run.settings)
  return listRuns(db)
    .filter(({ datasetId }) => datasetId === run.datasetId)
    .filter(({ settings }) => settings && sameExcept(config, resolveConfig(settings), ignored))
    .reverse()
}

export function holdsExactly(db: Database, run: Run, sampleIds: readonly number[]): boolean {
  return run.total === sampleIds.length && sampleIdsOf(db, run.id).every((id, index) => id === sampleIds[index])
}
