import sharp from 'sharp'
import { z } from 'zod'
import { furtherFields, knownIn } from '../../../core/answers/fields.ts'
import { InputError } from '../../../core/errors.ts'
import { fromXywh, fromXyxy } from '../../../core/geometry/box.ts'
import type { ParquetTable } from '../files/parquet.ts'
import { parseRow, quadSchema, type Row } from '../files/rows.ts'
import { publishedSample, type Reading, type ReadSample } from '../read-sample.ts'
import { splitOfFile } from '../splits.ts'

const idSchema = z.union([z.string(), z.number()]).transform(String)

const screenSpotSchema = z.object({ img_filename: z.string(), instruction: z.string(), bbox: quadSchema })
const proSchema = screenSpotSchema.extend({ id: idSchema.optional(), img_size: z.tuple([z.number(), z.number()]) })

/** Its box has a size. */
export function readScreenSpot(rows: Row[], path: string): ReadSample[] {
  const [split, known] = [splitOfFile(path), knownIn(screenSpotSchema)]
  return rows.map((row, index) => {
    const { img_filename: image, instruction: expression, bbox } = parseRow(screenSpotSchema, row)
    const fields = furtherFields(row.value as object, known)
    return publishedSample(split, index, { image, expression, truth: [fromXywh(bbox)], fields })
  })
}

/** Its box is corners. */
export function readScreenSpotPro(rows: Row[], path: string): ReadSample[] {
  const [split, known] = [splitOfFile(path), knownIn(proSchema)]
  return rows.map((row, index) => {
    const { id, img_filename: image, instruction: expression, bbox, img_size } = parseRow(proSchema, row)
    const [width, height] = img_size
    const fields = furtherFields(row.value as object, known)
    const sample = publishedSample(split, index, { image, expression, truth: [fromXyxy(bbox)], width, height, fields })
    return id ? { ...sample, id, idIsDerived: false } : sample
  })
}

/** Parquet's 64-bit integers become numbers. */
async function* plainRows(table: ParquetTable): AsyncGenerator<Row> {
  const plain = (value: unknown): unknown =>
    typeof value === 'bigint' ? Number(value) : Array.isArray(value) ? value.map(plain) : value
  for await (const { value, where } of table.rows(table.columns))
    yield {
      where,
      value: Object.fromEntries(Object.entries(value as object).map(([name, cell]) => [name, plain(cell)])),
    }
}

const packedSchema = z.object({
  file_name: z.string(),
  instruction: z.string(),
  bbox: quadSchema,
  image: z.object({ bytes: z.instanceof(Uint8Array) }),
})

/** The copy on Hugging Face has its pictures inside, and corners in fractions. */
export async function readPackedScreenSpot(table: ParquetTable, path: string, reading: Reading): Promise<ReadSample[]> {
  const [split, known] = [splitOfFile(path), knownIn(packedSchema)]
  const samples: ReadSample[] = []
  for await (const row of plainRows(table)) {
    const { file_name, instruction, bbox, image } = parseRow(packedSchema, row)
    if (bbox.some((value) => value > 1.5))
      throw new InputError(
        `${row.where}: "bbox" is not in fractions, so it may be corners or a size. Import ScreenSpot's JSON files.`,
      )
    const { width, height } = await sharp(image.bytes)
      .metadata()
      .catch(() => Promise.reject(new InputError(`${row.where}: its picture cannot be read.`)))
    const [x1, y1, x2, y2] = bbox
    samples.push(
      publishedSample(split, samples.length, {
        image: file_name,
        file: reading.keepImage(image.bytes),
        expression: instruction,
        truth: [fromXyxy([x1 * width, y1 * height, x2 * width, y2 * height])],
        fields: furtherFields(row.value as object, known),
      }),
    )
  }
  return samples
}

const refL4Schema = z.object({
  id: idSchema,
  file_name: z.string(),
  caption: z.string(),
  bbox: quadSchema,
  width: z.number().positive().optional(),
  height: z.number().positive().optional(),
  split: z.string().optional(),
})
const REF_L4_KNOWN = knownIn(refL4Schema)

/** Its ids stay as they are, since its prediction files name them. */
function refL4Sample(row: Row, path: string): ReadSample {
  const { id, file_name: image, caption: expression, bbox, split, ...size } = parseRow(refL4Schema, row)
  const fields = furtherFields(row.value as object, REF_L4_KNOWN)
  const part = split ?? splitOfFile(path).part
  return {
    ...publishedSample({ family: null, part }, id, { image, expression, truth: [fromXywh(bbox)], fields, ...size }),
    id,
    idIsDerived: false,
  }
}

export function readRefL4(rows: Row[], path: string): ReadSample[] {
  return rows.map((row) => refL4Sample(row, path))
}

export async function readPackedRefL4(table: ParquetTable, path: string): Promise<ReadSample[]> {
  const samples: ReadSample[] = []
  for await (const row of plainRows(table)) samples.push(refL4Sample(row, path))
  return samples
}
