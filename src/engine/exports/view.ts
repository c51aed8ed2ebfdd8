import type { ExportRequest } from '../../contract/exports.ts'
import type { Trace } from '../../core/agent/trace.ts'
import type { Blame, Outcome } from '../../core/analysis/score.ts'
import { InputError } from '../../core/errors.ts'
import type { Box } from '../../core/geometry/box.ts'
import type { Segmentation } from '../../core/sample.ts'
import { datasetOf, filteredSampleIds } from '../browse/sample-index.ts'
import type { OnProgress } from '../datasets/data-child.ts'
import type { Origin } from '../datasets/read-sample.ts'
import type { Database } from '../store/database.ts'
import { findRun, type Run } from '../store/runs.ts'
import { type Dataset, findDataset, loadSample, type Sample } from '../store/samples.ts'

export interface Correction {
  truth: Box[] | null
  origin: Origin | null
  expression: string | null
  excluded: boolean
}

export interface ExportedTag {
  key: string
  name: string
  colour: string
  scope: 'sample' | 'result'
}

/** A sample with its source label, its result in the view's run, and people's work on both. */
export interface ViewRow extends Sample {
  origin: Origin | null
  segmentation: Segmentation | null
  correction: Correction | null
  result: {
    outcome: Outcome
    prediction: Box[]
    iou: number | null
    maskIou: number | null
    correct: 0 | 1 | null
    blame: Blame | null
  } | null
  trace: Trace | null
  tags: ExportedTag[]
  note: string
  reviewed: boolean
}

/** The samples to export. */
export interface View {
  dataset: Dataset
  run: Run | null
  oracle: Trace['oracle']
  count: number
  /** One at a time: a run's traces do not fit in memory together. */
  rows(): Generator<ViewRow>
}

const SELECT_ROW = `SELECT json_object(
  'id', samples.id, 'datasetId', samples.dataset_id, 'sourceId', source_id, 'expression', samples.expression,
  'truth', json(samples.truth), 'split', split, 'category', category, 'imageId', image_id, 'imageName', images.name,
  'imagePath', path, 'width', width, 'height', height,
  'origin', samples.origin, 'segmentation', json((SELECT segmentation FROM segmentations WHERE sample_id = :sample)),
  'correction', json((
    SELECT json_object('truth', json(truth), 'origin', origin, 'expression', expression,
      'excluded', json(iif(excluded, 'true', 'false')))
    FROM corrections WHERE sample_id = :sample AND (truth IS NOT NULL OR expression IS NOT NULL OR excluded))),
  'tags', json((
    SELECT json_group_array(json_object('key', key, 'name', name, 'colour', colour, 'scope', scope) ORDER BY tags.id)
    FROM taggings JOIN tags ON tags.id = tag_id WHERE sample_id = :sample AND (run_id IS NULL OR run_id = :run))),
  'note', ifnull(note, ''), 'reviewed', json(iif(reviewed, 'true', 'false'))) AS sample,
  outcome, prediction, iou, mask_iou AS maskIou, correct, blame,
  (SELECT trace FROM traces WHERE run_id = :run AND sample_id = :sample) AS trace
FROM samples JOIN images ON images.id = image_id
LEFT JOIN results ON results.run_id = :run AND results.sample_id = samples.id
LEFT JOIN reviews ON reviews.run_id IS :run AND reviews.sample_id = samples.id
WHERE samples.id = :sample`

type StoredRow = Omit<NonNullable<ViewRow['result']>, 'prediction'> & {
  sample: string
  prediction: string | null
  trace: string | null
}

export function openView(db: Database, { filter, sampleId }: ExportRequest, report: OnProgress): View {
  const dataset = findDataset(db, datasetOf(db, filter))
  const run = filter.run === undefined ? null : findRun(db, filter.run)
  const ids = sampleId === undefined ? filteredSampleIds(db, filter) : [loadSample(db, sampleId).id]
  const select = db.prepare<{ sample: number; run: number | null }, StoredRow>(SELECT_ROW)
  return {
    dataset,
    run,
    oracle: run?.settings?.oracle ?? null,
    count: ids.length,
    *rows() {
      for (const [done, id] of ids.entries()) {
        if (done % 1000 === 999) report({ step: 'Exporting', done, total: ids.length })
        const { sample, prediction, trace, ...scores } = select.get({ sample: id, run: run?.id ?? null }) as StoredRow
        const result = prediction === null ? null : { ...scores, prediction: JSON.parse(prediction) }
        const row: ViewRow = { ...JSON.parse(sample), result, trace: JSON.parse(trace ?? 'null') }
        if (run && !result) throw new InputError(`The run "${run.name}" does not hold the sample "${row.sourceId}".`)
        yield row
      }
    },
  }
}

export function oracleLabel(oracle: NonNullable<Trace['oracle']>): string {
  return `Oracle (${oracle}): made with the true box, so a diagnosis and not a result`
}
