import { InputError } from '../../core/errors.ts'
import type { Box } from '../../core/geometry/box.ts'
import { type Database, prepared } from './database.ts'

export interface Dataset {
  id: number
  name: string
  fingerprint: string
}

/** With its source label: corrections are not applied. */
export interface Sample {
  id: number
  datasetId: number
  sourceId: string
  expression: string
  truth: Box[] | null
  split: string | null
  category: string | null
  imageId: number
  imageName: string
  imagePath: string | null
  width: number | null
  height: number | null
}

/** By name or by id. */
export function findDataset(db: Database, key: string | number): Dataset {
  const datasets = db.prepare<[], Dataset>('SELECT id, name, fingerprint FROM datasets').all()
  const dataset = datasets.find(({ id, name }) => key === id || key === name)
  if (dataset) return dataset
  const known = datasets.map(({ name }) => name).join(', ')
  throw new InputError(`There is no dataset "${key}". ${known ? `This workspace has: ${known}.` : 'Import one first.'}`)
}

export function loadSample(db: Database, id: number): Sample {
  const row = prepared<[number], Omit<Sample, 'truth'> & { truth: string | null }>(
    db,
    `SELECT samples.id, samples.dataset_id AS datasetId, source_id AS sourceId, expression, truth, split, category,
         image_id AS imageId, images.name AS imageName, path AS imagePath, width, height
       FROM samples JOIN images ON images.id = image_id WHERE samples.id = ?`,
  ).get(id)
  if (!row) throw new InputError(`There is no sample ${id}.`)
  return { ...row, truth: JSON.parse(row.truth ?? 'null') }
}
