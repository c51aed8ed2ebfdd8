import type { CorrectedScore } from '../../contract/analysis.ts'
import { type ScoringRule, scorePrediction } from '../../core/scoring/score.ts'
import { ByImage, rateOf } from '../../core/statistics/statistics.ts'
import type { Database } from '../store/database.ts'
import { correctedResults } from '../store/labels.ts'
import type { ScoredRow } from './scored-rows.ts'

/** Null when nobody has corrected any of the finished samples. */
export function correctedScore(
  db: Database,
  runId: number,
  rows: readonly ScoredRow[],
  rule: ScoringRule,
): CorrectedScore | null {
  const corrections = correctedResults(db, runId)
  if (corrections.length === 0) return null
  const bySample = new Map(corrections.map((correction) => [correction.id, correction]))
  const hits = new ByImage()
  for (const { id, image, outcome, correct } of rows) {
    const { truth, prediction = [], isRelabelled, isExcluded } = bySample.get(id) ?? {}
    if (isExcluded) continue
    const hit = isRelabelled && truth ? scorePrediction(outcome, prediction, truth, rule).correct : correct
    if (hit !== null) hits.add(image, Number(hit))
  }
  const kept = corrections.filter(({ isExcluded }) => !isExcluded)
  return {
    ...rateOf(hits),
    relabelled: kept.filter(({ isRelabelled }) => isRelabelled).length,
    excluded: corrections.length - kept.length,
    reworded: kept.filter(({ isReworded }) => isReworded).length,
  }
}
