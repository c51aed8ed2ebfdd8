import { type SizeBucket, sizeBucketOf } from '../../core/analysis/buckets.ts'
import { type Outcome, type ScoringRule, STANDARD_RULE, scoreResult } from '../../core/analysis/score.ts'
import type { ScoredResult } from '../../core/analysis/slices.ts'
import type { Box, Size } from '../../core/geometry/box.ts'
import type { Database } from '../store/database.ts'
import { loadResult, type Result } from '../store/results.ts'
import type { Run } from '../store/runs.ts'
import { passesSql, readColumns } from './columns.ts'

export interface ScoredRow extends ScoredResult {
  id: number
  split: string | null
  truth: Box[] | null
  size: SizeBucket | null
}

const FINISHED = `results JOIN samples ON samples.id = sample_id WHERE run_id = :runId AND outcome <> 'pending'`

function imageSizes(db: Database, datasetId: number): Map<number, Size> {
  const sized = db
    .prepare<[number], Size & { id: number }>(
      'SELECT id, width, height FROM images WHERE dataset_id = ? AND width > 0 AND height > 0',
    )
    .all(datasetId)
  return new Map(sized.map((image) => [image.id, image]))
}

/** A run's finished results. The standard rule is stored; any other reads every trace to place the blame again. */
export function scoredRows(db: Database, run: Run, rule: ScoringRule): ScoredRow[] {
  const columns = readColumns<Omit<ScoredRow, 'size'>>(
    db,
    {
      ...{ id: 'sample_id', image: 'image_id', split: 'json_quote(split)', truth: 'truth' },
      ...{ outcome: 'json_quote(outcome)', blame: 'json_quote(blame)', recalled: 'recalled', maskIou: 'mask_iou' },
      correct: passesSql('iou', rule),
    },
    FINISHED,
    { runId: run.id, threshold: rule.threshold },
  )
  const sizes = imageSizes(db, run.datasetId)
  const rows = columns.id.map((id, row): ScoredRow => {
    const image = columns.image[row] as number
    const truth = columns.truth[row] ?? null
    return {
      id,
      image,
      truth,
      size: sizeBucketOf(truth, sizes.get(image) ?? null),
      split: columns.split[row] ?? null,
      outcome: columns.outcome[row] as Outcome,
      correct: columns.correct[row] ?? null,
      blame: columns.blame[row] ?? null,
      recalled: columns.recalled[row] ?? null,
      maskIou: columns.maskIou[row] ?? null,
    }
  })
  if (rule.threshold === STANDARD_RULE.threshold && rule.inclusive === STANDARD_RULE.inclusive) return rows
  return rows.map((row) => {
    if (!row.truth) return row
    const { blame, recalled } = scoreResult(loadResult(db, run.id, row.id) as Result, row.truth, rule)
    return { ...row, blame, recalled: recalled === null ? null : Number(recalled) }
  })
}

export function predictionsOf(db: Database, runId: number): Map<number, Box[]> {
  const { id, prediction } = readColumns<{ id: number; prediction: Box[] }>(
    db,
    { id: 'sample_id', prediction: 'prediction' },
    'results WHERE run_id = :runId',
    { runId },
  )
  return new Map(id.map((sampleId, row) => [sampleId, prediction[row] as Box[]]))
}
