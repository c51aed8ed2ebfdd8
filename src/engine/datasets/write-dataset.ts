import type { OnProgress } from '../../contract/jobs.ts'
import { IGNORE_FIELD } from '../../core/scoring/masks.ts'
import { ROWS_AT_ONCE } from '../store/connection.ts'
import type { Database } from '../store/database.ts'
import { insertDataset, listDatasets } from '../store/datasets.ts'
import { requireUnderived } from '../store/derived-datasets.ts'
import { refreshFingerprint } from '../store/fingerprint.ts'
import type { DatasetImage, NewSample, StoredRow } from '../store/imported-rows.ts'
import {
  dropUnusedImages,
  insertSamples,
  Outlines,
  storedSamples,
  updateSample,
  writeImages,
} from '../store/imported-rows.ts'
import { changeLabel, labelledSample } from '../store/labels.ts'
import { refreshMisses } from '../store/misses.ts'
import { rescoreSample } from '../store/results.ts'
import { countAnswered } from '../store/run-samples.ts'
import type { ReadSample } from './read-sample.ts'
import { settleIds } from './settle-ids.ts'

export interface Written {
  datasetId: number
  added: number
  updated: number
  /** Samples of earlier imports that the files do not list. */
  unlisted: StoredRow[]
  /** Samples with results whose image or words changed. */
  outdated: number
  /** Samples whose edit in the app now lies over the file's label, as a correction. */
  keptEdits: number
  /** Stored samples that now have another image, other words, or another box in place of one. */
  replaced: number[]
}

/** Told of a sample before it is added or changed. */
type OnChange = (sourceId: string, before: StoredRow | undefined) => void

/** Adds and updates samples by id. It deletes none, and loses no fix or tag. Call it inside a transaction. */
export function writeDataset(
  db: Database,
  name: string,
  samples: ReadSample[],
  images: DatasetImage[],
  report: OnProgress,
  onChange?: OnChange,
): Written {
  const known = listDatasets(db).find((dataset) => dataset.name === name)
  if (known) requireUnderived(known)
  const datasetId = known?.id ?? insertDataset(db, name)
  const imageIds = writeImages(db, datasetId, images)
  const stored = storedSamples(db, name)
  const unlisted = new Map(stored.map((row) => [row.id, row]))
  const outlines = new Outlines(db)
  const reworded: number[] = []
  const replaced: number[] = []
  const relabelled = new Set<number>()
  const batch: NewSample[] = []
  let added = 0
  let updated = 0
  let keptEdits = 0

  for (const [done, sample] of settleIds(samples, stored).entries()) {
    if (done % 5000 === 0) report({ step: 'Saving samples', done, total: samples.length })
    const before = unlisted.get(sample.id)
    unlisted.delete(sample.id)
    // A file that still has no box leaves the one that was given here.
    const labelledHere = Number(Boolean(before?.labelledHere) && !sample.truth)
    const truth = sample.truth ? JSON.stringify(sample.truth) : labelledHere ? (before?.truth ?? null) : null
    // A format without categories or outlines leaves those that another gave to the same object.
    const sameObject = before?.truth === truth
    const category = sample.category ?? (sameObject ? before.category : null)
    const origin = sample.origin ?? (sameObject ? before.origin : null)
    const { expression, split } = sample
    const further = sample.fields ? JSON.stringify(sample.fields) : (before?.fields ?? null)
    const imageId = imageIds.get(sample.image) as number
    const fields = { imageId, expression, truth, split, category, origin, fields: further, draft: null, labelledHere }
    if (!sameObject || before.image !== sample.image) relabelled.add(imageId).add(before?.imageId ?? imageId)
    if (!before) {
      onChange?.(sample.id, undefined)
      batch.push({ id: sample.id, fields, outline: sample.segmentation })
      if (batch.length === ROWS_AT_ONCE) insertSamples(db, datasetId, batch.splice(0))
      added++
      continue
    }
    const isOutlined = (sample.segmentation || !sameObject) && !outlines.isSame(before.rowId, sample.segmentation)
    const isReworded = before.image !== sample.image || before.expression !== sample.expression
    const isRefiled =
      before.split !== sample.split ||
      before.category !== category ||
      before.origin !== origin ||
      before.fields !== further
    const isChanged = !sameObject || isOutlined || isReworded || isRefiled
    if (!isChanged && !before.draft && before.labelledHere === labelledHere) continue
    onChange?.(sample.id, before)
    const isEdited = before.draft === 'edited' && (!sameObject || before.expression !== expression)
    const label = isEdited || (before.labelledHere && !sameObject) ? labelledSample(db, before.rowId).label : null
    const edited = label && (isEdited ? label : { truth: label.truth, origin: label.origin })
    updateSample(db, before.rowId, fields)
    if (isOutlined) outlines.write(before.rowId, sample.segmentation)
    if (edited) changeLabel(db, before.rowId, edited)
    keptEdits += Number(Boolean(edited))
    updated += Number(isChanged)
    // The metadata may hold pixels that a mask's score leaves out.
    const isIgnoring =
      before.fields !== further && [before.fields, further].some((json) => json?.includes(IGNORE_FIELD))
    if (!sameObject || isOutlined || isReworded || isIgnoring) rescoreSample(db, before.rowId)
    // An edit that was kept still gives the label that people saw.
    const isKept = edited && before.image === sample.image && countAnswered(db, [before.rowId]) === 0
    if (!isKept && (isReworded || (!sameObject && before.truth !== null))) replaced.push(before.rowId)
    if (isReworded) reworded.push(before.rowId)
  }

  insertSamples(db, datasetId, batch)
  if (stored.length > 0) refreshMisses(db, relabelled)
  dropUnusedImages(db, datasetId)
  refreshFingerprint(db, datasetId)
  const outdated = countAnswered(db, reworded)
  return {
    datasetId,
    added,
    updated,
    outdated,
    keptEdits,
    replaced,
    unlisted: [...unlisted.values()].filter(({ draft }) => !draft),
  }
}
