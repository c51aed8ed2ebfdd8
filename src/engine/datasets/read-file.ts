import { extname } from 'node:path'
import type { DatasetFormat } from '../../contract/data-formats.ts'
import { InputError } from '../../core/errors.ts'
import { readJsonRows } from './files/json.ts'
import { openParquet } from './files/parquet.ts'
import { checkCount } from './files/read.ts'
import { hasFields, isRecord, type Row, rowsOf, withPlainFieldNames } from './files/rows.ts'
import { readTorchFile } from './files/torch.ts'
import { readMiniGpt4, readQwenVl, readTransVg } from './formats/evaluation-lists.ts'
import { readJxu124, readLmmsLab } from './formats/hugging-face.ts'
import { isMdetr, readMdetr } from './formats/mdetr.ts'
import { readOwn } from './formats/own.ts'
import { readOwnCsvRows } from './formats/own-csv.ts'
import { readRefs } from './formats/refer.ts'
import type { Reading, ReadSample } from './read-sample.ts'

/** The file is whole, but holds something else than a dataset. */
export class NotADatasetError extends InputError {}

type Container = 'json' | 'pickle' | 'csv' | 'parquet'

interface RowFormat {
  container: Container
  recognises(firstRow: unknown): boolean
  read(rows: Row[], path: string, reading: Reading): ReadSample[]
}

const isRef = (row: unknown): boolean => hasFields(row, 'ann_id', 'sentences')
const isOwn = (value: unknown): boolean => hasFields(withPlainFieldNames({ value, where: '' }).value, 'expression')

const ROW_FORMATS: Record<Exclude<DatasetFormat, 'lmms-lab' | 'jxu124'>, RowFormat> = {
  jsonl: { container: 'json', recognises: isOwn, read: readOwn },
  csv: { container: 'csv', recognises: () => true, read: readOwn },
  refer: { container: 'pickle', recognises: isRef, read: readRefs },
  grefcoco: { container: 'json', recognises: isRef, read: readRefs },
  mdetr: { container: 'json', recognises: isMdetr, read: readMdetr },
  minigpt4: { container: 'json', recognises: (row) => hasFields(row, 'img_id', 'sents'), read: readMiniGpt4 },
  'qwen-vl': { container: 'json', recognises: (row) => hasFields(row, 'image', 'sent'), read: readQwenVl },
  transvg: { container: 'pickle', recognises: Array.isArray, read: readTransVg },
}

const LOADERS: Record<Exclude<Container, 'parquet'>, (path: string) => Row[]> = {
  json: readJsonRows,
  csv: readOwnCsvRows,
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
  '.parquet': 'parquet',
}

export function containerOf(path: string): Container | undefined {
  return CONTAINERS[extname(path).toLowerCase()]
}

export function containerOfFormat(format: DatasetFormat): Container {
  return format === 'lmms-lab' || format === 'jxu124' ? 'parquet' : ROW_FORMATS[format].container
}

/** The extension tells how a file is written, and its first row tells the format. */
export async function readFile(
  path: string,
  declared: DatasetFormat | undefined,
  reading: Reading,
): Promise<{ format: DatasetFormat; samples: ReadSample[] }> {
  const container = declared ? containerOfFormat(declared) : containerOf(path)
  if (!container) {
    const extensions = Object.keys(CONTAINERS).join(', ')
    throw new InputError(
      `${path} is none of ${extensions}. Unpack an archive, save a sheet as CSV, or name the format.`,
    )
  }
  if (container === 'parquet') {
    const table = await openParquet(path)
    const has = (...columns: string[]): boolean => columns.every((column) => table.columns.includes(column))
    const format = declared ?? (has('answer', 'bbox') ? 'lmms-lab' : has('sentences', 'bbox') ? 'jxu124' : undefined)
    if (!format) throw notADataset(path, table.columns)
    return { format, samples: await (format === 'lmms-lab' ? readLmmsLab : readJxu124)(table, path, reading) }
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
