import type { Fields } from '../../core/answers/fields.ts'
import type { MetadataSource } from '../../core/facets/facets.ts'
import type { ScoredResult } from '../../core/facets/slices.ts'
import type { Box } from '../../core/geometry/box.ts'
import type { Miss } from '../../core/scoring/miss.ts'
import type { ScoringRule } from '../../core/scoring/score.ts'
import { type Database, prepared } from './database.ts'
import { clusterSql } from './derived-datasets.ts'
import { passesSql } from './run-figures.ts'
import { datasetIdOfRun } from './runs.ts'

type Columns<Row> = { [Field in keyof Row]: Row[Field][] }

/**
 * Reads whole columns, each as one JSON text: several times quicker than a row at a time. An expression is SQL for
 * a value, or under `json` for the JSON of one. Compare fractions in SQL, since their text may be rounded.
 */
function readColumns<Row>(
  db: Database,
  expressions: Record<keyof NoInfer<Row> & string, string | { json: string }>,
  from: string,
  parameters: Record<string, unknown>,
): Columns<Row> {
  const fields = Object.entries<string | { json: string }>(expressions)
  const lists = fields.map(([, sql]) =>
    typeof sql === 'string'
      ? `json_group_array(${sql})`
      : `concat('[', group_concat(ifnull(${sql.json}, 'null')), ']')`,
  )
  const texts = prepared(db, `SELECT ${lists.join(', ')} FROM ${from}`)
    .raw()
    .get(parameters) as string[]
  return Object.fromEntries(fields.map(([name], index) => [name, JSON.parse(texts[index] as string)])) as never
}

const FINISHED = "results CROSS JOIN samples ON samples.id = sample_id WHERE run_id = :runId AND outcome <> 'pending'"

export type ScoreColumns = Columns<
  ScoredResult & { id: number; split: string | null; truth: Box[] | null; miss: Miss | null; lostAt: string | null }
>

/** Of the finished results. */
export function scoreColumnsOf(db: Database, runId: number, rule: ScoringRule): ScoreColumns {
  const expressions = {
    id: 'sample_id',
    image: clusterSql(db, datasetIdOfRun(db, runId) ?? 0),
    split: 'split',
    truth: { json: 'truth' },
    outcome: 'outcome',
    blame: 'blame',
    miss: 'miss',
    lostAt: 'lost_at',
    recalled: 'recalled',
    maskIou: 'mask_iou',
    correct: passesSql('iou', rule),
  }
  return readColumns(db, expressions, FINISHED, { runId, threshold: rule.threshold })
}

type BreakdownColumns = Columns<
  Omit<ScoredResult, 'blame'> &
    Record<MetadataSource, Fields | null> & {
      id: number
      score: number | null
      /** How many of the thresholds 1/steps, 2/steps and so on its IoU is above. */
      stepsPassed: number | null
    }
>

/** Of the finished results, at the standard rule. */
export function breakdownColumnsOf(db: Database, runId: number, steps: number): BreakdownColumns {
  const nearest = `CAST(iou * ${steps} + 0.5 AS INTEGER)`
  const expressions = {
    id: 'sample_id',
    image: clusterSql(db, datasetIdOfRun(db, runId) ?? 0),
    field: { json: 'samples.fields' },
    resultField: { json: 'results.fields' },
    outcome: 'outcome',
    correct: 'correct',
    recalled: 'recalled',
    score: 'score',
    maskIou: 'mask_iou',
    stepsPassed: `${nearest} - (iou <= ${nearest} / ${steps}.0)`,
  }
  return readColumns(db, expressions, FINISHED, { runId })
}

export function labelledColumnsOf(
  db: Database,
  datasetId: number,
): Columns<{ id: number; image: number; split: string | null; proposed: number }> {
  const expressions = {
    id: 'id',
    image: clusterSql(db, datasetId),
    split: 'split',
    proposed: "origin IS 'model-proposed'",
  }
  return readColumns(db, expressions, 'samples WHERE dataset_id = :datasetId AND truth IS NOT NULL', { datasetId })
}

/** Of the scored results. Only a wrong one has its boxes. */
export function answerColumnsOf(db: Database, runId: number): Columns<{ id: number; correct: number; boxes: Box[] }> {
  const expressions = { id: 'sample_id', correct: 'correct', boxes: { json: "iif(correct, '[]', prediction)" } }
  return readColumns(db, expressions, "results WHERE run_id = :runId AND correct IS NOT NULL AND outcome <> 'error'", {
    runId,
  })
}

export function predictionsOf(db: Database, runId: number): Map<number, Box[]> {
  const { id, prediction } = readColumns<{ id: number; prediction: Box[] }>(
    db,
    { id: 'sample_id', prediction: { json: 'prediction' } },
    'results WHERE run_id = :runId',
    { runId },
  )
  return new Map(id.map((sampleId, row) => [sampleId, prediction[row] as Box[]]))
}
