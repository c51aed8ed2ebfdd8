import type { CorrectedScore } from '../../contract/analysis.ts'
import { type ScoringRule, scorePrediction } from '../../core/analysis/score.ts'
import { ByImage, rateOf } from '../../core/analysis/statistics.ts'
import type { Database } from '../store/database.ts'
import type { ScoredRow } from './scored-rows.ts'

interface Correction {
  id: number
  truth: string | null
  reworded: number
  excluded: number
  prediction: string
}

/** Null when nobody has corrected any of the finished samples. */
export function correctedScore(
  db: Database,
  runId: number,
  rows: readonly ScoredRow[],
  rule: ScoringRule,
): CorrectedScore | null {
  const corrections = db
    .prepare<[number], Correction>(
      `SELECT sample_id AS id, truth, expression IS NOT NULL AS reworded, excluded, prediction
       FROM corrections CROSS JOIN results USING (sample_id)
       WHERE run_id = ? AND outcome <> 'pending' AND (truth IS NOT NULL OR expression IS NOT NULL OR excluded)`,
    )
    .all(runId)
  if (corrections.length === 0) return null
  const bySample = new Map(corrections.map((correction) => [correction.id, correction]))
  const hits = new ByImage()
  for (const { id, image, outcome, correct } of rows) {
    const { truth, prediction = '[]', excluded } = bySample.get(id) ?? {}
    if (excluded) continue
    const hit = truth ? scorePrediction(outcome, JSON.parse(prediction), JSON.parse(truth), rule).correct : correct
    if (hit !== null) hits.add(image, Number(hit))
  }
  const kept = corrections.filter(({ excluded }) => !excluded)
  return {
    ...rateOf(hits),
    relabelled: kept.filter(({ truth }) => truth).length,
    excluded: corrections.length - kept.length,
    reworded: kept.filter(({ reworded }) => reworded).length,
  }
}
