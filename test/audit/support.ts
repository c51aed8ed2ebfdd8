import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { importDataset } from '../../src/engine/datasets/import-dataset.ts'
import { importPredictions } from '../../src/engine/datasets/predictions/import-predictions.ts'

const quiet = () => {}

export function writeRows(folder, name, rows) {
  const path = join(folder, `${name}.jsonl`)
  writeFileSync(path, rows.map((row) => JSON.stringify(row)).join('\n'))
  return path
}

export async function addDataset({ db, workspace }, name, rows) {
  return (await importDataset(db, { paths: [writeRows(workspace, name, rows)], name }, quiet)).datasetId
}

export async function addRun({ db, workspace }, dataset, name, rows, more = {}) {
  const request = { path: writeRows(workspace, name, rows), dataset, name, keepBox: true, ...more }
  return (await importPredictions(db, request, quiet)).runId
}

/** The place of one of four objects that stand side by side. */
export const objectAt = (place) => [10 + 100 * place, 20, 90 + 100 * place, 180]

/** So many images with a sample for each of three objects. The fourth object has none. */
export function streetRows(images) {
  return Array.from({ length: images * 3 }, (_, at) => ({
    id: `s${at}`,
    image: `${Math.floor(at / 3)}.jpg`,
    expression: `${['red', 'green', 'blue'][at % 3]} car`,
    bbox_xyxy: objectAt(at % 3),
    split: at < images * 1.5 ? 'val' : 'test',
    width: 400,
    height: 200,
  }))
}

/**
 * The dataset "street" and two runs. "learned" gives each label back, but for two mistakes. "seeing" chooses the fourth
 * object for the first three red cars, whose labels it could well be right to doubt.
 */
export async function addStreet(context, rows = streetRows(10)) {
  const datasetId = await addDataset(context, 'street', rows)
  const answers = (ids) =>
    rows.map(({ id, bbox_xyxy }) => ({ id, bbox_xyxy: ids.includes(id) ? objectAt(3) : bbox_xyxy }))
  const learned = await addRun(context, 'street', 'learned', answers(['s28', 's29']))
  return { datasetId, runIds: [learned, await addRun(context, 'street', 'seeing', answers(['s0', 's3', 's6']))] }
}
