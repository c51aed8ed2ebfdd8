import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { segmentationSchema } from '../../../core/answers/segmentation.ts'
import { InputError } from '../../../core/errors.ts'
import { fromXywh } from '../../../core/geometry/box.ts'
import { isRecord } from '../../../core/is-record.ts'
import type { Segmentation } from '../../../core/sample.ts'
import { readJsonKeeping } from '../files/json.ts'
import { checkCount } from '../files/read.ts'
import { parseRow, quadSchema, type Row } from '../files/rows.ts'
import { publishedSample, type ReadContext, type ReadSample } from '../read-sample.ts'
import { familyOf, plainPart } from '../splits.ts'
import { parseCocoFile, sharedCategory } from './coco.ts'

const NO_TARGET = -1

const refSchema = z.object({
  ann_id: z.union([z.number().transform((id) => [id]), z.array(z.number())]),
  image_id: z.number(),
  split: z.string(),
  no_target: z.boolean().optional(),
  sentences: z.array(z.object({ sent_id: z.number(), sent: z.string() })),
})
const imageSchema = z.object({ file_name: z.string(), width: z.number().positive(), height: z.number().positive() })
const annotationSchema = z.object({
  bbox: quadSchema,
  category_id: z.number().optional(),
  // Checked in place: a copy of every polygon would double the import's memory.
  segmentation: z.custom<Segmentation>((value) => segmentationSchema.safeParse(value).success).optional(),
})

/** The original release's `refs(...).p` and gRefCOCO's `grefs(unc).json`. Both take boxes from `instances.json`. */
export function readRefs(rows: Row[], path: string, { report, warn }: ReadContext): ReadSample[] {
  let count = 0
  // Emptying the list frees the tokens and raw text before the far larger file is read.
  const refs = rows.splice(0).map((row) => {
    const ref = parseRow(refSchema, row)
    count += ref.sentences.length
    checkCount(path, count)
    return ref
  })
  const instancesPath = join(dirname(path), 'instances.json')
  if (!existsSync(instancesPath)) throw new InputError(`${path} holds no boxes: it needs instances.json in its folder.`)
  report({ step: 'Reading instances.json', done: 0, total: 1 })
  // Three in four of COCO's objects have no ref.
  const wanted = new Set<unknown>(refs.flatMap(({ ann_id }) => ann_id))
  const instances = readJsonKeeping(instancesPath, 'annotations', (one) => isRecord(one) && wanted.has(one.id))
  const file = parseCocoFile(instances, instancesPath)
  const imageOf = lookUp(file.images, imageSchema, `${instancesPath}, image`)
  const annotationOf = lookUp(file.annotations, annotationSchema, `${instancesPath}, annotation`)
  const family = familyOfRefs(path)
  if (!family) warn(`${path} does not say whether it is RefCOCO or RefCOCO+. Name its folder refcoco or refcoco+.`)

  return refs.flatMap((ref) => {
    const { file_name, width, height } = imageOf(ref.image_id)
    const targets = ref.no_target ? [] : ref.ann_id.filter((id) => id !== NO_TARGET).map(annotationOf)
    const shared = {
      idIsDerived: false,
      image: file_name,
      truth: targets.map(({ bbox }) => fromXywh(bbox)),
      width,
      height,
      category: sharedCategory(targets, file),
      segmentation: joined(targets.map(({ segmentation }) => segmentation)),
    }
    const split = { family, part: plainPart(ref.split) }
    return ref.sentences.map(({ sent_id, sent }) =>
      publishedSample(split, `sent-${sent_id}`, { ...shared, expression: sent }),
    )
  })
}

function familyOfRefs(path: string): string | null {
  const name = basename(path).toLowerCase()
  if (name.startsWith('grefs')) return 'grefcoco'
  if (name.includes('(umd)')) return 'refcocog'
  const family = familyOf(path)
  return family && name.includes('(google)') && !family.endsWith('-google') ? `${family}-google` : family
}

function lookUp<Schema extends z.ZodType>(
  entries: unknown[],
  schema: Schema,
  kind: string,
): (id: number) => z.output<Schema> {
  const byId = new Map(entries.filter(isRecord).map((entry) => [entry.id, entry]))
  return (id) => {
    if (!byId.has(id))
      throw new InputError(`${kind} ${id} does not exist. Is this the instances.json of another dataset?`)
    return parseRow(schema, { value: byId.get(id), where: `${kind} ${id}` })
  }
}

/** Polygons of several targets make one outline. Run-length masks cannot be joined without decoding, and are left out. */
function joined(outlines: (Segmentation | undefined)[]): Segmentation | null {
  if (outlines.length === 1) return outlines[0] ?? null
  return outlines.every((outline) => Array.isArray(outline)) ? outlines.flat() : null
}
