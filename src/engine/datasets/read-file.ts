import { extname } from 'node:path'
import type { DatasetFormat } from '../../contract/data-formats.ts'
import { InputError } from '../../core/errors.ts'
import { isRecord } from '../../core/is-record.ts'
import { readJsonRows } from './files/json.ts'
import { openParquet, type ParquetTable } from './files/parquet.ts'
import { checkCount } from './files/read.ts'
import { hasFields, type Row, rowsOf, withPlainFieldNames } from './files/rows.ts'
import { readTorchFile } from './files/torch.ts'
import {
  readPackedRefL4,
  readPackedScreenSpot,
  readRefL4,
  readScreenSpot,
  readScreenSpotPro,
} from './formats/benchmarks.ts'
import { readCvat, readCvatImages } from './formats/cvat.ts'
import { readMiniGpt4, readQwenVl, readTransVg, readVlmR1 } from './formats/evaluation-lists.ts'
import { readJxu124, readLmmsLab } from './formats/hugging-face.ts'
import { isLabelStudio, readLabelStudio } from './formats/label-studio.ts'
import { readLabelMe } from './formats/labelme.ts'
import { isMdetr, readMdetr } from './formats/mdetr.ts'
import { readOdvg } from './formats/odvg.ts'
import { readOwn } from './formats/own.ts'
import { readOwnCsvRows } from './formats/own-csv.ts'
import { isExportedCoco, readExportedCoco } from './formats/own-exports.ts'
import { readRefs } from './formats/refer.ts'
import type { Reading, ReadSample } from './read-sample.ts'

/** The file is whole, but holds something else than a dataset. */
export class NotADatasetError extends InputError {}

type Container = 'json' | 'pickle' | 'csv' | 'xml' | 'parquet'

interface RowFormat {
  container: Container
  recognises(firstRow: unknown): boolean
  read(rows: Row[], path: string, reading: Reading): ReadSample[]
}

const REF_L4_COLUMNS = ['id', 'file_name', 'caption', 'bbox']
const isRef = (row: unknown): boolean => hasFields(row, 'ann_id', 'sentences')
const isOwn = (value: unknown): boolean => hasFields(withPlainFieldNames({ value, where: '' }).value, 'expression')

/** The first that recognises a row takes the file. */
const ROW_FORMATS: Partial<Record<DatasetFormat, RowFormat>> = {
  'label-studio': { container: 'json', recognises: isLabelStudio, read: readLabelStudio },
  jsonl: { container: 'json', recognises: isOwn, read: readOwn },
  csv: { container: 'csv', recognises: () => true, read: readOwn },
  refer: { container: 'pickle', recognises: isRef, read: readRefs },
  grefcoco: { container: 'json', recognises: isRef, read: readRefs },
  mdetr: { container: 'json', recognises: isMdetr, read: readMdetr },
  minigpt4: { container: 'json', recognises: (row) => hasFields(row, 'img_id', 'sents'), read: readMiniGpt4 },
  'qwen-vl': { container: 'json', recognises: (row) => hasFields(row, 'image', 'sent'), read: readQwenVl },
  transvg: { container: 'pickle', recognises: Array.isArray, read: readTransVg },
  'vlm-r1': { container: 'json', recognises: (row) => hasFields(row, 'image', 'problem', 'solution'), read: readVlmR1 },
  'screenspot-pro': {
    container: 'json',
    recognises: (row) => hasFields(row, 'img_filename', 'img_size'),
    read: readScreenSpotPro,
  },
  screenspot: {
    container: 'json',
    recognises: (row) => hasFields(row, 'img_filename', 'instruction'),
    read: readScreenSpot,
  },
  'ref-l4': { container: 'json', recognises: (row) => hasFields(row, ...REF_L4_COLUMNS), read: readRefL4 },
  labelme: { container: 'json', recognises: (row) => hasFields(row, 'shapes', 'imagePath'), read: readLabelMe },
  odvg: {
    container: 'json',
    recognises: (row) => ['grounding', 'detection'].some((kind) => hasFields(row, 'filename', kind)),
    read: readOdvg,
  },
  cvat: { container: 'xml', recognises: (row) => hasFields(row, 'name'), read: readCvat },
  coco: { container: 'json', recognises: isExportedCoco, read: readExportedCoco },
}

interface TableFormat {
  columns: string[]
  read(table: ParquetTable, path: string, reading: Reading): Promise<ReadSample[]>
}

const TABLE_FORMATS: Partial<Record<DatasetFormat, TableFormat>> = {
  'lmms-lab': { columns: ['answer', 'bbox'], read: readLmmsLab },
  jxu124: { columns: ['sentences', 'bbox'], read: readJxu124 },
  screenspot: { columns: ['instruction', 'bbox'], read: readPackedScreenSpot },
  'ref-l4': { columns: REF_L4_COLUMNS, read: readPackedRefL4 },
}

const LOADERS: Record<Exclude<Container, 'parquet'>, (path: string) => Row[]> = {
  json: readJsonRows,
  csv: readOwnCsvRows,
  xml: readCvatImages,
  pickle(path) {
    const list = readTorchFile(path)
    if (Array.isArray(list)) checkCount(path, list.length)
    return rowsOf(list, path)
  },
}

const CONTAINERS: Record<string, Container> = {
  '.json': 'json',
  '.jsonl': 'json',
  '.ndjson': 'json',
  '.csv': 'csv',
  '.tsv': 'csv',
  '.p': 'pickle',
  '.pkl': 'pickle',
  '.pth': 'pickle',
  '.xml': 'xml',
  '.parquet': 'parquet',
}

export function containerOf(path: string): Container | undefined {
  return CONTAINERS[extname(path).toLowerCase()]
}

export function containerOfFormat(format: DatasetFormat, path: string): Container {
  if (TABLE_FORMATS[format] && containerOf(path) === 'parquet') return 'parquet'
  return ROW_FORMATS[format]?.container ?? 'parquet'
}

/** The extension tells how a file is written, and its first row tells the format. */
export async function readFile(
  path: string,
  declared: DatasetFormat | undefined,
  reading: Reading,
): Promise<{ format: DatasetFormat; samples: ReadSample[] }> {
  const container = declared ? containerOfFormat(declared, path) : containerOf(path)
  if (!container) {
    const extensions = Object.keys(CONTAINERS).join(', ')
    throw new InputError(
      `${path} is none of ${extensions}. Unpack an archive, save a sheet as CSV, or name the format.`,
    )
  }
  if (container === 'parquet') {
    const table = await openParquet(path)
    const found = Object.entries(TABLE_FORMATS).find(([name, { columns }]) =>
      declared ? name === declared : columns.every((column) => table.columns.includes(column)),
    )
    if (!found) throw notADataset(path, table.columns)
    return { format: found[0] as DatasetFormat, samples: await found[1].read(table, path, reading) }
  }
  const rows = LOADERS[container](path)
  if (rows.length === 0) throw new InputError(`${path} holds no rows.`)
  const found = Object.entries(ROW_FORMATS).find(([name, format]) =>
    declared ? name === declared : format.container === container && format.recognises(rows[0]?.value),
  )
  if (!found) throw notADataset(path, isRecord(rows[0]?.value) ? Object.keys(rows[0].value) : [])
  return { format: found[0] as DatasetFormat, samples: found[1].read(rows, path, reading) }
}

function notADataset(path: string, fields: string[]): NotADatasetError {
  const seen = fields.length > 0 ? ` Its fields are ${fields.slice(0, 12).join(', ').slice(0, 300)}.` : ''
  return new NotADatasetError(
    `${path} is in no known dataset format.${seen} Your own rows need "image" and "expression".`,
  )
}
