import { InputError } from '../../core/errors.ts'
import type { Database } from './database.ts'
import type { Dataset } from './datasets.ts'
import { datasetLike, listDatasets } from './datasets.ts'

/** The id of the target's dataset with the same samples and labels, which is copied from the source if there is none. */
export function matchDataset(target: Database, source: Database, dataset: Dataset): number {
  const { name, fingerprint } = dataset
  const alike = datasetLike(target, dataset)
  if (alike) return alike.id
  if (listDatasets(target).some((other) => other.name === name)) {
    throw new InputError(
      `This workspace has a dataset "${name}" with other samples or labels. Merge into another workspace.`,
    )
  }
  const datasetId = Number(
    target
      .prepare('INSERT INTO datasets (name, fingerprint, rule) VALUES (?, ?, ?)')
      .run(name, fingerprint, dataset.rule).lastInsertRowid,
  )

  const imageIds = new Map<unknown, number | bigint>()
  const addImage = target.prepare(
    'INSERT INTO images (dataset_id, name, path, width, height, hash) VALUES (?, ?, ?, ?, ?, ?)',
  )
  const images = source.prepare<[number], unknown[]>(
    'SELECT id, name, path, width, height, hash FROM images WHERE dataset_id = ? ORDER BY id',
  )
  for (const [id, ...image] of images.raw().iterate(dataset.id))
    imageIds.set(id, addImage.run(datasetId, ...image).lastInsertRowid)

  const columns = 'source_id, expression, truth, split, category, origin, fields, labelled_here'
  const addSample = target.prepare(
    `INSERT INTO samples (dataset_id, image_id, ${columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  )
  const addMask = target.prepare('INSERT INTO segmentations VALUES (?, ?)')
  const samples = source.prepare<[number], unknown[]>(
    `SELECT segmentation, image_id, ${columns} FROM samples LEFT JOIN segmentations ON sample_id = id WHERE dataset_id = ? ORDER BY id`,
  )
  for (const [mask, imageId, ...sample] of samples.raw().iterate(dataset.id)) {
    const { lastInsertRowid } = addSample.run(datasetId, imageIds.get(imageId), ...sample)
    if (mask) addMask.run(lastInsertRowid, mask)
  }
  return datasetId
}
