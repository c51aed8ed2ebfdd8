import { copyFile, mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../../core/errors.ts'
import { isAnswer, outcomeOf } from '../../core/scoring/score.ts'
import { type Database, workspaceOf } from '../store/database.ts'
import { freeDatasetName, insertDataset, listDatasets } from '../store/datasets.ts'
import { findGrounding, linkSample } from '../store/groundings.ts'
import { writeImages } from '../store/imported-rows.ts'
import { addSample } from '../store/labels.ts'
import { write } from '../store/write.ts'
import { existingImagePath } from './image-files.ts'

const DATASET = 'Grounded images'

/** Adds a kept grounding to the workspace's dataset of such samples, once, and returns the sample's id. */
export async function saveGroundingAsSample(db: Database, id: number): Promise<number> {
  const { image, name: givenName, trace } = findGrounding(db, id)
  const { query, image: size, prediction } = trace
  if (!size || !isAnswer(outcomeOf(trace))) throw new InputError('This grounding failed, so it has no answer to save.')
  const folder = join(workspaceOf(db), 'pictures')
  // Two images may have one name, and a name may be anything.
  const name = `${image.slice(0, 8)}-${givenName.replace(/[^\p{L}\p{N}._-]+/gu, '_').slice(-60)}`
  const path = join(folder, name)
  await mkdir(folder, { recursive: true })
  await copyFile(existingImagePath(db, image), path)
  return write(db, () => {
    const saved = findGrounding(db, id).sampleId
    if (saved !== null) return saved
    const imageId = writeImages(db, datasetIn(db, folder), [{ name, path, ...size }]).get(name) as number
    const sampleId = addSample(db, imageId, { expression: query.trim(), truth: prediction, origin: 'model-proposed' })
    linkSample(db, id, sampleId)
    return sampleId
  })
}

function datasetIn(db: Database, folder: string): number {
  const known = listDatasets(db).find((dataset) => dataset.folder === folder)
  return known?.id ?? insertDataset(db, freeDatasetName(db, DATASET), folder)
}
