import type { Correction, Label, LabelMask, Origin } from '../../contract/annotate.ts'
import type { Fields } from '../../core/answers/fields.ts'
import type { Box } from '../../core/geometry/box.ts'
import type { Segmentation } from '../../core/sample.ts'
import type { Miss } from '../../core/scoring/miss.ts'
import type { Blame, Outcome } from '../../core/scoring/score.ts'
import { IS_TOUCHED, LABEL, LABEL_MASK, TRUE_MASK, WITH_CORRECTIONS } from './corrected-label.ts'
import type { Database } from './database.ts'
import type { Sample } from './samples.ts'
import { storedAddress } from './samples.ts'
import { type Details, readDetails } from './traces.ts'

/** A sample with its source label, its correction, and its result in one run. */
export interface SampleRow extends Sample {
  origin: Origin | null
  segmentation: Segmentation | null
  /** With the correction applied, where it is not the file's. */
  madeMask: LabelMask | null
  fields: Fields | null
  correction: Correction | null
  /** With the correction applied. */
  label: Pick<Label, 'expression' | 'truth' | 'origin'>
  result: {
    outcome: Outcome
    prediction: Box[]
    iou: number | null
    maskIou: number | null
    correct: 0 | 1 | null
    blame: Blame | null
    miss: Miss | null
    lostAt: string | null
    /** Its words, where they were not the source's. */
    asked: string | null
    /** Those or the source's. */
    words: string
  } | null
  /** From the result's trace. */
  details: Details | null
  /** Whether anyone has reviewed it, in any run. */
  hasLayers: boolean
}

const SELECT_ROWS = `SELECT samples.id, samples.dataset_id AS datasetId, source_id AS sourceId, samples.expression,
  samples.truth, split, category, image_id AS imageId, images.name AS imageName, images.path AS imagePath, images.transform, width, height,
  samples.fields, samples.origin, ${TRUE_MASK.segmentation} AS segmentation, trace,
  iif(samples.id IN (SELECT sample_id FROM made_masks) AND ${LABEL_MASK.origin} IS NOT NULL,
    json_object('segmentation', json(${LABEL_MASK.segmentation}), 'origin', ${LABEL_MASK.origin}), NULL) AS madeMask,
  EXISTS (SELECT 1 FROM reviews WHERE sample_id = samples.id) AS hasLayers,
  iif(${IS_TOUCHED}, json_object(
    'label', json_object('expression', ${LABEL.expression}, 'truth', json(${LABEL.truth}), 'origin', ${LABEL.origin}),
    'correction', json_object('truth', json(corrections.truth), 'origin', corrections.origin,
      'expression', corrections.expression, 'also', json(corrections.also), 'excluded', json(iif(${LABEL.isExcluded}, 'true', 'false')))), NULL) AS corrected,
  outcome, prediction, iou, mask_iou AS maskIou, correct, blame, miss, lost_at AS lostAt, asked,
  ifnull(asked, (SELECT expression FROM main.samples AS source WHERE source.id = samples.id)) AS words
FROM json_each(:ids) AS listed CROSS JOIN samples ON samples.id = listed.value CROSS JOIN images ON images.id = image_id
${WITH_CORRECTIONS}
LEFT JOIN results ON results.run_id = :run AND results.sample_id = samples.id
LEFT JOIN traces ON traces.run_id = :run AND traces.sample_id = samples.id`

type AsJson = 'truth' | 'fields' | 'segmentation' | 'madeMask' | 'trace' | 'corrected' | 'prediction' | 'transform'
type Selected = Omit<Sample & Pick<SampleRow, 'origin'> & NonNullable<SampleRow['result']>, AsJson> &
  Record<AsJson, string | null> & { hasLayers: 0 | 1 }

const parsed = <Value>(json: string | null): Value | null => (json === null ? null : JSON.parse(json))

/** Field by field, since a spread of so many would cost more than the query. */
function rowOf(row: Selected): SampleRow {
  const { expression, origin, outcome, iou, maskIou, correct, blame, miss, lostAt, asked, words } = row
  const truth = parsed<Box[]>(row.truth)
  const prediction = parsed<Box[]>(row.prediction)
  const corrected = parsed<Pick<SampleRow, 'label' | 'correction'>>(row.corrected)
  return {
    id: row.id,
    datasetId: row.datasetId,
    sourceId: row.sourceId,
    expression,
    truth,
    origin,
    split: row.split,
    category: row.category,
    imageId: row.imageId,
    imageName: row.imageName,
    imagePath: storedAddress(row.imagePath, row.transform),
    width: row.width,
    height: row.height,
    fields: parsed(row.fields),
    segmentation: parsed(row.segmentation),
    madeMask: parsed(row.madeMask),
    correction: corrected?.correction ?? null,
    label: corrected?.label ?? { expression, truth, origin },
    result: prediction && {
      outcome,
      prediction,
      iou,
      maskIou,
      correct,
      blame,
      miss,
      lostAt,
      asked,
      words,
    },
    details: row.trace === null ? null : readDetails(row.trace),
    hasLayers: row.hasLayers === 1,
  }
}

/** In the order given. Other queries may run between two rows, but no write. */
export function* sampleRows(db: Database, sampleIds: readonly number[], runId: number | null): Generator<SampleRow> {
  const rows = db.prepare<object, Selected>(SELECT_ROWS).iterate({ ids: JSON.stringify(sampleIds), run: runId })
  for (const row of rows) yield rowOf(row)
}

export function fieldNamesOf(
  db: Database,
  datasetId: number,
  runId: number | null,
): Record<'sample' | 'run', string[]> {
  const names = (sql: string, id: number | null): string[] =>
    db.prepare<[number | null], string>(`SELECT DISTINCT key FROM ${sql} LIMIT 500`).pluck().all(id)
  return {
    sample: names('samples, json_each(fields) WHERE dataset_id = ?', datasetId),
    run: names("traces, json_each(trace, '$.fields') WHERE run_id = ? AND instr(trace, '\"fields\":')", runId),
  }
}
