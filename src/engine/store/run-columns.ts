import type { FieldSource } from '../../contract/filter.ts'
import type { Miss } from '../../core/analysis/miss.ts'
import type { ScoringRule } from '../../core/analysis/score.ts'
import type { ScoredResult } from '../../core/analysis/slices.ts'
import type { Fields } from '../../core/answers/fields.ts'
import type { Box } from '../../core/geometry/box.ts'
import type { Database } from './database.ts'
import { passesSql } from './run-figures.ts'

type Columns<Row> = { [Field in keyof Row]: Row[Field][] }

/**
 * Reads whole columns, each as one JSON text: several times quicker than a row at a time. Each expression gives
 * the JSON of one value. Compare fractions in SQL, since their text may be rounded.
 */
function readColumns<Row>(
  db: Database,
  expressions: Record<keyof NoInfer<Row> & string, string>,
  from: string,
  parameters: Record<string, unknown>,
): Columns<Row> {
  const fields = Object.entries<string>(expressions)
  const lists = fields.map(([, sql]) => `group_concat(ifnull(${sql}, 'null'))`)
  const texts = db
    .prepare(`SELECT ${lists.join(', ')} FROM ${from}`)
    .raw()
    .get(parameters) as (string | null)[]
  return Object.fromEntries(fields.map(([name], index) => [name, JSON.parse(`[${texts[index] ?? ''}]`)])) as never
}

export type ScoreColumns = Columns<
  ScoredResult & { id: number; split: string | null; truth: Box[] | null; miss: Miss | null; lostAt: string | null }
>

/** Of the finished results. */
export function scoreColumnsOf(db: Database, runId: number, rule: ScoringRule): ScoreColumns {
  const expressions = {
    id: 'sample_id',
    image: 'image_id',
    split: 'json_quote(split)',
    truth: 'truth',
    outcome: 'json_quote(outcome)',
    blame: 'json_quote(blame)',
    miss: 'json_quote(miss)',
    lostAt: 'json_quote(lost_at)',
    recalled: 'recalled',
    maskIou: 'mask_iou',
    correct: passesSql('iou', rule),
  }
  const from = "results JOIN samples ON samples.id = sample_id WHERE run_id = :runId AND outcome <> 'pending'"
  return readColumns(db, expressions, from, { runId, threshold: rule.threshold })
}

export function textColumnsOf(
  db: Database,
  runId: number,
): Columns<
  { id: number; expression: string; category: string | null; score: number | null } & Record<FieldSource, Fields | null>
> {
  const expressions = {
    id: 'id',
    expression: 'json_quote(expression)',
    category: 'json_quote(category)',
    score: 'score',
    field: 'samples.fields',
    resultField: 'results.fields',
  }
  return readColumns(db, expressions, 'results JOIN samples ON id = sample_id WHERE run_id = :runId', { runId })
}

export function labelledColumnsOf(
  db: Database,
  datasetId: number,
): Columns<{ id: number; image: number; split: string | null; proposed: number }> {
  const expressions = {
    id: 'id',
    image: 'image_id',
    split: 'json_quote(split)',
    proposed: "origin IS 'model-proposed'",
  }
  return readColumns(db, expressions, 'samples WHERE dataset_id = :datasetId AND truth IS NOT NULL', { datasetId })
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
