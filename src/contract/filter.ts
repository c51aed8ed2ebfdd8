import { z } from 'zod'
import { LENGTH_BUCKETS, SIZE_BUCKETS } from '../core/facets/buckets.ts'
import { WORDINGS } from '../core/language/wording.ts'
import { MISSES } from '../core/scoring/miss.ts'
import { BLAMES, OUTCOMES } from '../core/scoring/score.ts'

/** `unscored` has an answer and no true box. */
export const VERDICTS = ['correct', 'wrong', 'unscored', 'pending'] as const
/** Which of two runs got a shared sample right. */
export const CELLS = ['both', 'only-this', 'only-other', 'neither'] as const
export const FIELD_SOURCES = ['field', 'resultField'] as const
export type FieldSource = (typeof FIELD_SOURCES)[number]
export const SORTS = ['iou-ascending', 'iou-descending'] as const
/** The bars of the IoU filter's histogram. */
export const IOU_BINS = 20

const id = z.number().int().positive()
const fraction = z.number().min(0).max(1)
const words = z.string().max(500)

/** Of the sample alone. An empty text stands for no split, or no category. */
const sampleFields = {
  dataset: id,
  image: id,
  /** As the dataset's files give them. One text may hold several, with commas between. */
  ids: z.array(z.string()),
  split: z.array(z.string()),
  category: z.array(z.string()),
  size: z.array(z.enum(SIZE_BUCKETS)),
  length: z.array(z.enum(LENGTH_BUCKETS)),
  wording: z.array(z.enum(WORDINGS)),
  /** Further fields of the dataset, each as "name=value". Values of one name are alternatives. */
  field: z.array(z.string()),
  words,
  corrected: z.boolean(),
  excluded: z.boolean(),
  /** Whose tags, notes and reviews count and show. Without it, those of all people. */
  reviewer: id,
  tag: z.array(id),
  tagged: z.boolean(),
  noted: z.boolean(),
  reviewed: z.boolean(),
}

/** These need `run`, which also limits the samples to its own. Scores are against the source label. */
const resultFields = {
  run: id,
  /** A review set, whose order is then the queue's. */
  set: id,
  /** Two people have reviewed it, and their tags differ. */
  disputed: z.boolean(),
  verdict: z.array(z.enum(VERDICTS)),
  outcome: z.array(z.enum(OUTCOMES)),
  blame: z.array(z.enum(BLAMES)),
  miss: z.array(z.enum(MISSES)),
  lostAt: z.array(z.string()),
  /** As `field`, of the predictions. */
  resultField: z.array(z.string()),
  iouMin: fraction,
  iouMax: fraction,
  recalled: z.boolean(),
  /** False finds the selector's replies that have no reasoning steps. */
  reasoning: z.boolean(),
  traceWords: words,
  /** The other run of `cell`. */
  versus: id,
  cell: z.array(z.enum(CELLS)),
  sort: z.enum(SORTS),
}

/** A sample passes when it meets every field; within a list, any value will do. Saved views store this. */
export const filterSchema = z.object({ ...sampleFields, ...resultFields }).partial()
export type SampleFilter = z.infer<typeof filterSchema>

/** A comparison can also leave out each sample on which any of its runs has an error. */
export const comparisonFilterSchema = filterSchema.extend({ withoutErrors: z.boolean().optional() })
export type ComparisonFilter = z.infer<typeof comparisonFilterSchema>

export function withoutRun(filter: SampleFilter): SampleFilter {
  return Object.fromEntries(Object.entries(filter).filter(([name]) => name in sampleFields))
}

/** As in the grid's address after the "?", and as `--filter` takes it. A list repeats its name. */
export function filterToText(filter: SampleFilter): string {
  const params = new URLSearchParams()
  for (const name of new Set(['dataset', 'run', ...filterSchema.keyof().options] as const)) {
    const value = filter[name]
    if (value === undefined || value === '') continue
    for (const one of [value].flat()) params.append(name, String(one))
  }
  return params.toString()
}

function readValue(schema: z.ZodType, text: string): unknown {
  if (schema instanceof z.ZodNumber) return text.trim() === '' ? undefined : schema.safeParse(Number(text)).data
  return (schema instanceof z.ZodBoolean ? z.stringbool() : schema).safeParse(text).data
}

/** Leaves out what it cannot read, so that a damaged link still opens. */
export function filterFromText(search: string): SampleFilter {
  const params = new URLSearchParams(search)
  const entries = Object.entries({ ...sampleFields, ...resultFields }).flatMap(([name, schema]) => {
    const isList = schema instanceof z.ZodArray
    const values = params
      .getAll(name)
      .map((text) => readValue(isList ? schema.element : schema, text))
      .filter((value) => value !== undefined && (isList || value !== ''))
    return values.length > 0 ? [[name, isList ? values : values[0]]] : []
  })
  return Object.fromEntries(entries)
}
