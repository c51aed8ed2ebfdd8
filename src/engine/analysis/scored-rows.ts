import type { ScoredResult } from '../../core/facets/slices.ts'
import { type SizeBucket, sizeBucketOf } from '../../core/facets/target-size.ts'
import type { Box } from '../../core/geometry/box.ts'
import { scoreReadings } from '../../core/scoring/labels.ts'
import { lostAtOf, type Miss, missOf } from '../../core/scoring/miss.ts'
import { type Outcome, type ScoringRule, STANDARD_RULE } from '../../core/scoring/score.ts'
import type { Database } from '../store/database.ts'
import { otherReadings } from '../store/errata-figures.ts'
import { labelledBoxes } from '../store/misses.ts'
import { loadResult, type Result } from '../store/results.ts'
import { scoreColumnsOf } from '../store/run-columns.ts'
import type { Run } from '../store/runs.ts'
import { imageSizesIn } from '../store/samples.ts'

export interface ScoredRow extends ScoredResult {
  id: number
  split: string | null
  truth: Box[] | null
  /** Other objects that count as right. */
  also: Box[] | undefined
  size: SizeBucket | null
  miss: Miss | null
  lostAt: string | null
}

/** A run's finished results. The standard rule is stored; any other reads every trace to place the blame again. */
export function scoredRows(db: Database, run: Run, rule: ScoringRule): ScoredRow[] {
  const columns = scoreColumnsOf(db, run.id, rule)
  const sizes = imageSizesIn(db, run.datasetId)
  const readings = otherReadings(db)
  const rows = columns.id.map((id, row): ScoredRow => {
    const image = columns.image[row] as number
    const truth = columns.truth[row] ?? null
    return {
      id,
      image,
      truth,
      also: readings.get(id),
      size: sizeBucketOf(truth, sizes.get(image) ?? null),
      split: columns.split[row] ?? null,
      outcome: columns.outcome[row] as Outcome,
      correct: columns.correct[row] ?? null,
      blame: columns.blame[row] ?? null,
      miss: columns.miss[row] ?? null,
      lostAt: columns.lostAt[row] ?? null,
      recalled: columns.recalled[row] ?? null,
      maskIou: columns.maskIou[row] ?? null,
    }
  })
  if (rule.threshold === STANDARD_RULE.threshold && rule.inclusive === STANDARD_RULE.inclusive) return rows
  return rows.map((row) => {
    if (!row.truth || row.correct === null) return row
    const result = loadResult(db, run.id, row.id) as Result
    const { blame, recalled, truth } = scoreReadings(result, row.truth, row.also, rule)
    const miss = blame && missOf(result.prediction, truth, labelledBoxes(db, row.image)).miss
    const lostAt = blame && lostAtOf(blame, result, truth, rule)
    return { ...row, blame, miss, lostAt, recalled: recalled === null ? null : Number(recalled) }
  })
}
