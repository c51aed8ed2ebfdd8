import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { filteredSampleIds } from '../../src/engine/browse/sample-index.ts'
import { importDataset } from '../../src/engine/datasets/import-dataset.ts'
import { createRun, withFilteredIds } from '../../src/engine/runs/create-run.ts'

export const LEFT_CUP = [20, 40, 280, 360]
export const RIGHT_CUP = [340, 80, 580, 340]

/** With the scripted server: two correct, then a wrong pick, a rejection and an undetected target. */
export const CUP_EXPRESSIONS = [
  ['left cup', LEFT_CUP],
  ['right cup', RIGHT_CUP],
  ['the smaller <b>cup</b>', RIGHT_CUP],
  ['cup with nothing in it', LEFT_CUP],
  ['saucer at the bottom', [100, 365, 500, 400]],
]

/** Writes `images` different 600 x 400 images with the five expressions each, and returns the JSONL's path. */
export async function writeCups(folder, { images = 2 } = {}) {
  mkdirSync(folder, { recursive: true })
  const rows = []
  for (let index = 0; index < images; index++) {
    const image = `cups-${index}.png`
    const cups = [LEFT_CUP, RIGHT_CUP].map(
      ([x1, y1, x2, y2]) => `<rect x="${x1}" y="${y1}" width="${x2 - x1}" height="${y2 - y1}" rx="40" fill="white"/>`,
    )
    const svg = `<svg width="600" height="400"><rect width="600" height="400" fill="rgb(${(index * 37) % 256},120,${100 + Math.floor(index / 256) * 8})"/>${cups.join('')}</svg>`
    await sharp(Buffer.from(svg)).toFile(join(folder, image))
    CUP_EXPRESSIONS.forEach(([expression, bbox_xyxy], number) => {
      rows.push({
        id: `${index}/${number}`,
        image,
        expression,
        bbox_xyxy,
        split: index % 2 ? 'test' : 'val',
        category: number < 4 ? 'cup' : 'saucer',
        width: 600,
        height: 400,
      })
    })
  }
  const file = join(folder, 'cups.jsonl')
  writeFileSync(file, rows.map((row) => JSON.stringify(row)).join('\n'))
  return file
}

/** Imports the dataset "cups" into an open workspace, and returns its id. */
export async function seedCups(context, options) {
  const file = await writeCups(join(context.workspace, 'cups'), options)
  return (await importDataset(context.db, { paths: [file], name: 'cups' }, () => {})).datasetId
}

/** Makes a run to its end or its pause, and returns its id. */
export async function finishRun(context, request) {
  const { db } = context
  const asked = { ...(request.from ? {} : { dataset: 'cups' }), ...request }
  const runId = await createRun(context, await withFilteredIds(db, asked, (filter) => filteredSampleIds(db, filter)))
  await context.runner.finish(runId)
  return runId
}
