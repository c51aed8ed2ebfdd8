import { loadTrace } from '../../src/engine/store/traces.ts'

/** A run's results and traces by source id, without what differs between equal runs: durations and cache hits. */
export function decidedResults(db, runId) {
  return db
    .prepare(
      `SELECT sample_id, source_id, outcome, prediction, iou, correct, blame, recalled, usage FROM results
       JOIN samples ON samples.id = sample_id WHERE run_id = ? ORDER BY source_id`,
    )
    .all(runId)
    .map(({ sample_id, ...row }) => ({
      ...row,
      trace: JSON.parse(JSON.stringify(loadTrace(db, runId, sample_id)), (key, value) =>
        ['durationMs', 'cached'].includes(key) ? undefined : value,
      ),
    }))
}
