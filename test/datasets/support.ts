import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { strToU8, zipSync } from 'fflate'
import sharp from 'sharp'
import { onTestFinished } from 'vitest'
import { importDataset } from '../../src/engine/datasets/import-dataset.ts'
import { importPredictions } from '../../src/engine/datasets/predictions/import-predictions.ts'
import { openDatabase } from '../../src/engine/store/database.ts'
import { scratchFolder } from '../support/scratch.ts'

export const fixture = (...parts) => join(import.meta.dirname, '../fixtures/datasets', ...parts)
export const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')
export const quietly = () => {}

export function workbook(rows, extra = {}) {
  const cell = (value, column, row) =>
    `<c r="${'ABCDEFGH'[column]}${row + 1}" ${typeof value === 'number' ? `><v>${value}</v>` : `t="inlineStr"><is><t>${value}</t></is>`}</c>`
  const sheet = rows.map(
    (cells, row) => `<row r="${row + 1}">${cells.map((value, column) => cell(value, column, row)).join('')}</row>`,
  )
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships'
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${type}"><sheets><sheet name="One" sheetId="1" r:id="a"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="a" Type="${type}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${sheet.join('')}</sheetData></worksheet>`,
    ...extra,
  }
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)]))))
}

/** A workspace, and a folder for the files that a user would bring to it. Imports run in this process. */
export function desk() {
  const folder = scratchFolder()
  const workspace = scratchFolder()
  const db = openDatabase(workspace)
  onTestFinished(() => db.close())
  const write = (name, content) => {
    const path = join(folder, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
    return path
  }
  return {
    folder,
    workspace,
    db,
    write,
    async image(name, width = 64, height = 48, metadata = {}) {
      const blank = sharp({ create: { width, height, channels: 3, background: '#468' } })
      return write(name, await blank.withMetadata(metadata).jpeg().toBuffer())
    },
    import: (paths, options = {}) => importDataset(db, { name: 'd', paths: [paths].flat(), ...options }, quietly),
    predict: (path, options = {}) => importPredictions(db, { dataset: 'd', name: 'run', path, ...options }, quietly),
    samples: (dataset = 'd') =>
      db
        .prepare(
          `SELECT samples.id AS rowId, source_id AS id, images.name AS image, path, width, height, expression, truth, split,
             category, segmentation
           FROM samples JOIN images ON images.id = image_id JOIN datasets ON datasets.id = samples.dataset_id
           LEFT JOIN segmentations ON sample_id = samples.id WHERE datasets.name = ? ORDER BY samples.id`,
        )
        .all(dataset)
        .map((row) => ({
          ...row,
          truth:
            JSON.parse(row.truth)?.map((box) =>
              [box.x1, box.y1, box.x2, box.y2].map((value) => Number(value.toFixed(6))),
            ) ?? null,
          segmentation: JSON.parse(row.segmentation),
        })),
  }
}
