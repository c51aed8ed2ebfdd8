import type { OnProgress } from '../../contract/jobs.ts'
import type { Database } from '../store/database.ts'
import { insertDataset, listDatasets } from '../store/datasets.ts'
import { refreshFingerprint } from '../store/fingerprint.ts'
import type { DatasetImage } from '../store/imported-rows.ts'
import {
  dropUnusedImages,
  insertSample,
  outlineWriter,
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
  /** Stored samples of the imported splits that the files no longer list. */
  unlisted: number
  /** Samples with results whose picture or words changed. */
  outdated: number
  /** Samples whose edit in the app now lies over the file's label, as a correction. */
  keptEdits: number
  /** Stored samples that now have another picture, other words, or another box in place of one. */
  replaced: number[]
}

/** Adds and updates samples by id. It deletes none, and loses no fix or tag. Call it inside a transaction. */
export function writeDataset(
  db: Database,
  name: string,
  samples: ReadSample[],
  images: DatasetImage[],
  report: OnProgress,
): Written {
  const datasetId = listDatasets(db).find((dataset) => dataset.name === name)?.id ?? insertDataset(db, name)
  const imageIds = writeImages(db, datasetId, images)
  const stored = storedSamples(db, name)
  const unlisted = new Map(stored.map((row) => [row.id, row]))
  const writeOutline = outlineWriter(db)
  const reworded: number[] = []
  const replaced: number[] = []
  const relabelled = new Set<number>()
  let added = 0
  let updated = 0
  let keptEdits = 0

  for (const [done, sample] of settleIds(samples, stored).entries()) {
    if (done % 5000 === 0) report({ step: 'Saving samples', done, total: samples.length })
    const before = unlisted.get(sample.id)
    unlisted.delete(sample.id)
    const truth = sample.truth && JSON.stringify(sample.truth)
    // A format without categories or outlines leaves those that another gave to the same object.
    const sameObject = before?.truth === truth
    const category = sample.category ?? (sameObject ? before.category : null)
    const origin = sample.origin ?? (sameObject ? before.origin : null)
    const { expression, split } = sample
    const further = sample.fields ? JSON.stringify(sample.fields) : (before?.fields ?? null)
    const imageId = imageIds.get(sample.image) as number
    const fields = { imageId, expression, truth, split, category, origin, fields: further }
    if (!sameObject || before.image !== sample.image) relabelled.add(imageId).add(before?.imageId ?? imageId)
    if (!before) {
      const rowId = insertSample(db, datasetId, sample.id, fields)
      if (sample.segmentation) writeOutline(rowId, sample.segmentation)
      added++
      continue
    }
    const isOutlined = (sample.segmentation || !sameObject) && writeOutline(before.rowId, sample.segmentation)
    const isReworded = before.image !== sample.image || before.expression !== sample.expression
    const isRefiled =
      before.split !== sample.split ||
      before.category !== category ||
      before.origin !== origin ||
      before.fields !== further
    const isChanged = !sameObject || isOutlined || isReworded || isRefiled
    if (!isChanged && !before.draft) continue
    const edited =
      before.draft === 'edited' &&
      (!sameObject || before.expression !== expression) &&
      labelledSample(db, before.rowId).label
    updateSample(db, before.rowId, fields)
    if (edited) changeLabel(db, before.rowId, edited)
    keptEdits += Number(Boolean(edited))
    updated += Number(isChanged)
    if (!sameObject || isOutlined) rescoreSample(db, before.rowId)
    // An edit that was kept still gives the label that people saw.
    const isKept = edited && before.image === sample.image && countAnswered(db, [before.rowId]) === 0
    if (!isKept && (isReworded || (!sameObject && before.truth !== null))) replaced.push(before.rowId)
    if (isReworded) reworded.push(before.rowId)
  }

  if (stored.length > 0) refreshMisses(db, relabelled)
  dropUnusedImages(db, datasetId)
  refreshFingerprint(db, datasetId)
  const splits = new Set(samples.map(({ split }) => split))
  const outdated = countAnswered(db, reworded)
  return {
    datasetId,
    added,
    updated,
    outdated,
    keptEdits,
    replaced,
    unlisted: [...unlisted.values()].filter(({ split }) => splits.has(split)).length,
  }
}
