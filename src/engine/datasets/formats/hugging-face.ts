import { basename } from 'node:path'
import { z } from 'zod'
import { segmentationSchema } from '../../../core/answers/segmentation.ts'
import { fromXywh, fromXyxy } from '../../../core/geometry/box.ts'
import { parseJson } from '../files/json.ts'
import type { RowList } from '../files/open-file.ts'
import { parseRow } from '../files/rows.ts'
import { publishedSample, type ReadContext, type ReadSample } from '../read-sample.ts'
import { familyOf, plainPart, splitName, splitOfFile } from '../splits.ts'

/** COCO's coordinates have two decimals; further digits are float32 noise. */
const coordinate = z.number().transform((value) => Math.round(value * 100) / 100)
const boxSchema = z.tuple([coordinate, coordinate, coordinate, coordinate])
const idSchema = z.union([z.string(), z.number()])

const lmmsLabSchema = z.object({
  question_id: idSchema,
  image: z.object({ bytes: z.instanceof(Uint8Array).nullish() }).nullish(),
  answer: z.array(z.string()),
  bbox: boxSchema,
  segmentation: z.array(coordinate).nullish(),
  file_name: z.string(),
})

const jxuSchema = z.object({
  sentences: z.array(z.object({ sent_id: idSchema, sent: z.string() })),
  split: z.string(),
  bbox: boxSchema,
  raw_anns: z.string().nullish(),
  raw_image_info: z.string(),
})
const imageInfoSchema = z.object({ file_name: z.string(), width: z.number().positive(), height: z.number().positive() })
const rawAnnotationSchema = z.object({ segmentation: segmentationSchema.nullish() })

/** One row for each ref, with its image inside and its expressions under `answer`. */
export async function readLmmsLab(list: RowList, path: string, context: ReadContext): Promise<ReadSample[]> {
  const split = splitOfFile(path)
  if (splitName(split) === 'refcoco_val') {
    context.warn("lmms-lab's RefCOCO val has 8,811 refs, where the val of papers has 3,811. Do not compare the two.")
  }
  if (!split.family) context.warn(unknownFamily(path))
  const samples: ReadSample[] = []
  let done = 0
  for await (const row of list.all(Object.keys(lmmsLabSchema.shape))) {
    const { question_id, image, answer, bbox, segmentation, file_name } = parseRow(lmmsLabSchema, row)
    const shared = {
      image: file_name,
      file: image?.bytes ? context.keepImage(image.bytes) : undefined,
      truth: [fromXywh(bbox)],
      segmentation: segmentation?.length ? [segmentation] : null,
    }
    for (const [index, expression] of answer.entries()) {
      samples.push(publishedSample(split, `ref-${question_id}-${index}`, { ...shared, expression }))
    }
    if (++done % 100 === 0) context.report({ step: `Reading ${basename(path)}`, done, total: list.count ?? done })
  }
  return samples
}

/** One row for each ref of the original release, whose ids it shares. Its `bbox` is corners. */
export async function readJxu124(list: RowList, path: string, { warn }: ReadContext): Promise<ReadSample[]> {
  const family = familyOf(path)
  if (!family) warn(unknownFamily(path))
  const samples: ReadSample[] = []
  for await (const row of list.all(Object.keys(jxuSchema.shape))) {
    const ref = parseRow(jxuSchema, row)
    const inside = <Schema extends z.ZodType>(
      column: 'raw_anns' | 'raw_image_info',
      schema: Schema,
    ): z.output<Schema> => {
      const where = `${row.where}, ${column}`
      return parseRow(schema, { value: parseJson(ref[column] ?? '{}', where), where })
    }
    const { file_name, width, height } = inside('raw_image_info', imageInfoSchema)
    const { segmentation } = inside('raw_anns', rawAnnotationSchema)
    const isTestA = ref.split === 'test' && (family === 'refcoco' || family === 'refcoco+')
    const split = { family, part: isTestA ? 'testA' : plainPart(ref.split) }
    const shared = { idIsDerived: false, image: file_name, truth: [fromXyxy(ref.bbox)], width, height, segmentation }
    for (const { sent_id, sent } of ref.sentences) {
      samples.push(publishedSample(split, `sent-${sent_id}`, { ...shared, expression: sent }))
    }
  }
  return samples
}

function unknownFamily(path: string): string {
  return `The path of ${basename(path)} does not name its dataset and split, so its counts were not checked. Keep it in a folder named refcoco, refcoco+ or refcocog.`
}
