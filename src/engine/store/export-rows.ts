import type { Label, Origin } from '../../contract/annotate.ts'
import type { Fields } from '../../core/answers/fields.ts'
import type { Box } from '../../core/geometry/box.ts'
import type { Trace } from '../../core/pipeline/trace.ts'
import type { Segmentation } from '../../core/sample.ts'
import type { Miss } from '../../core/scoring/miss.ts'
import type { Blame, Outcome } from '../../core/scoring/score.ts'
import { IS_TOUCHED, LABEL, WITH_CORRECTIONS } from './corrected-label.ts'
import type { Database } from './database.ts'
import { prepared } from './database.ts'
import { readTrace } from './results.ts'
import type { Sample } from './samples.ts'

export interface Correction {
  truth: Box[] | null
  origin: Origin | null
  expression: string | null
  excluded: boolean
}

/** A sample with its source label, its correction, and its result in one run. */
export interface SampleRow extends Sample {
  origin: Origin | null
  segmentation: Segmentation | null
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
  } | null
  trace: Trace | null
}

const SELECT_ROW = `SELECT json_object(
  'id', samples.id, 'datasetId', samples.dataset_id, 'sourceId', source_id, 'expression', samples.expression,
  'truth', json(samples.truth), 'split', split, 'category', category, 'imageId', image_id, 'imageName', images.name,
  'imagePath', path, 'width', width, 'height', height,
  'fields', json(samples.fields), 'origin', samples.origin, 'segmentation', json((SELECT segmentation FROM segmentations WHERE sample_id = :sample)),
  'label', json_object('expression', ${LABEL.expression}, 'truth', json(${LABEL.truth}), 'origin', ${LABEL.origin}),
  'correction', json(iif(${IS_TOUCHED}, json_object('truth', json(corrections.truth), 'origin', corrections.origin,
    'expression', corrections.expression, 'excluded', json(iif(${LABEL.isExcluded}, 'true', 'false'))), NULL))) AS sample,
  outcome, prediction, iou, mask_iou AS maskIou, correct, blame, miss, lost_at AS lostAt,
  (SELECT trace FROM traces WHERE run_id = :run AND sample_id = :sample) AS trace
FROM samples JOIN images ON images.id = image_id ${WITH_CORRECTIONS}
LEFT JOIN results ON results.run_id = :run AND results.sample_id = samples.id
WHERE samples.id = :sample`

type Selected = Omit<NonNullable<SampleRow['result']>, 'prediction'> & {
  sample: string
  prediction: string | null
  trace: string | null
}

export function loadSampleRow(db: Database, sampleId: number, runId: number | null): SampleRow {
  const { sample, prediction, trace, ...scores } = prepared(db, SELECT_ROW).get({
    sample: sampleId,
    run: runId,
  }) as Selected
  const result = prediction === null ? null : { ...scores, prediction: JSON.parse(prediction) }
  return { ...JSON.parse(sample), result, trace: readTrace(trace) }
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
