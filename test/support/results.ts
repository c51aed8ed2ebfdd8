/** A run's results and traces by source id, without what differs between equal runs: durations and cache hits. */
export function decidedResults(db, runId) {
  return db
    .prepare(
      `SELECT source_id, outcome, prediction, iou, correct, blame, recalled, usage, trace FROM results
       JOIN samples ON samples.id = sample_id LEFT JOIN traces USING (run_id, sample_id) WHERE run_id = ? ORDER BY source_id`,
    )
    .all(runId)
    .map((row) => ({
      ...row,
      trace: JSON.parse(row.trace, (key, value) => (['durationMs', 'cached'].includes(key) ? undefined : value)),
    }))
}
