import type { OnProgress } from '../../../contract/jobs.ts'
import { InputError } from '../../../core/errors.ts'
import type { BenchmarkRule } from '../../../core/geometry/benchmark-rule.ts'
import { area, toXyxy } from '../../../core/geometry/box.ts'
import type { Database } from '../../store/database.ts'
import {
  type Dataset,
  findDataset,
  freeDatasetName,
  listDatasets,
  saveRule,
  saveWarnings,
} from '../../store/datasets.ts'
import type { DatasetImage } from '../../store/imported-rows.ts'
import { type SizedSample, sizedSamples } from '../../store/samples.ts'
import { checkImages, type ImageSearch } from '../check-images.ts'
import { realImageName } from '../image-names.ts'
import { labelWarnings } from '../label-warnings.ts'
import { listImages } from '../list-images.ts'
import { placeBoxes } from '../place-boxes.ts'
import { ownSample, type ReadSample } from '../read-sample.ts'
import { settleIds } from '../settle-ids.ts'
import { splitName, splitOfFile } from '../splits.ts'
import { writeDataset } from '../write-dataset.ts'
import type { ReadPrediction } from './prediction.ts'

// A log that holds image, expression and truth makes its own dataset.

export interface OwnDataset {
  samples: ReadSample[]
  images: DatasetImage[]
  warnings: { labels: string[]; images: string[] }
}

export function sampleOfLog({ where, id, clues = {} }: ReadPrediction, path: string): ReadSample {
  const { image, expression, truth, convention, size, split, category, file } = clues
  if (!image || !expression) {
    throw new InputError(`${where} has no ${image ? 'expression' : 'image'}, so the log cannot make its own dataset.`, {
      code: 'dataset-needed',
    })
  }
  const flat = truth?.find((box) => area(box) === 0)
  if (flat)
    throw new InputError(
      `${where}: the ground-truth box has no area, with its corners at ${toXyxy(flat).join(', ')}. Are xywh and xyxy mixed up?`,
    )
  const named = splitOfFile(path)
  return ownSample({
    ...(id && { id }),
    ...size,
    image: realImageName(image),
    expression,
    truth: truth ?? null,
    split: split ?? (named.family ? splitName(named) : null),
    category: category ?? null,
    file,
    unplaced: convention && { convention },
  })
}

/** Finds the images, and gives each sample its id and its boxes in pixels. Nothing is stored. */
export async function prepareOwnDataset(
  read: ReadSample[],
  search: ImageSearch,
  report: OnProgress,
): Promise<OwnDataset> {
  if (read.every(({ truth }) => !truth))
    throw new InputError('No row holds a ground-truth box, so the log cannot make its own dataset.', {
      code: 'dataset-needed',
    })
  const { images, warnings } = await checkImages(listImages(read, []), search, report)
  placeBoxes(read, images)
  const samples = settleIds(read, []).map((sample) => ({ ...sample, idIsDerived: false }))
  return { samples, images, warnings: { labels: labelWarnings(samples, images), images: warnings } }
}

/** As they will be stored, but under ids below zero, which no stored row has. */
export function unsavedSamples({ samples, images }: OwnDataset): SizedSample[] {
  const byName = new Map(images.map((image, at) => [image.name, { ...image, imageId: -1 - at }]))
  return samples.map(({ id: sourceId, image, expression, truth, split }, at) => {
    const { imageId = -1, width, height } = byName.get(image) ?? {}
    return {
      id: -1 - at,
      sourceId,
      image,
      imageId,
      expression,
      truth,
      split,
      size: width && height ? { width, height } : null,
    }
  })
}

/**
 * Stores it, unless a dataset has the very same samples: then two models' logs can be compared. Returns the row id of
 * each sample by its own id. Call it inside a transaction.
 */
export function saveOwnDataset(
  db: Database,
  { samples, images, warnings }: OwnDataset,
  { name, rule }: { name: string; rule: BenchmarkRule },
  report: OnProgress,
): { dataset: Dataset; rowIds: Map<string, number> } {
  const earlier = listDatasets(db)
  db.exec('SAVEPOINT own_dataset')
  const { datasetId } = writeDataset(db, freeDatasetName(db, name.trim()), samples, images, report)
  saveWarnings(db, datasetId, warnings)
  saveRule(db, datasetId, rule)
  const made = findDataset(db, datasetId)
  const twin = earlier.find(({ fingerprint }) => fingerprint === made.fingerprint)
  if (twin) db.exec('ROLLBACK TO own_dataset')
  db.exec('RELEASE own_dataset')
  const dataset = twin ?? made
  return { dataset, rowIds: new Map(sizedSamples(db, dataset.id).map(({ sourceId, id }) => [sourceId, id])) }
}
