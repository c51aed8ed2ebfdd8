import { z } from 'zod'
import { type Facet, type FacetOf, isFlag, needsRun, textOf } from '../core/facets/facet.ts'
import { FACET_NAMES, FACETS, type FacetName } from '../core/facets/facets.ts'
import type { Source } from '../core/facets/facts.ts'
import { LOOK_ATS } from './looks.ts'

export const SORTS = ['iou-ascending', 'iou-descending'] as const
/** The bars of the IoU filter's histogram. */
export const IOU_BINS = 20

const id = z.number().int().positive()
const fraction = z.number().min(0).max(1)
const words = z.string().max(500)

type ValueOf<Name extends FacetName> =
  (typeof FACETS)[Name] extends FacetOf<infer _ extends Source, infer Own> ? Own : never
type Condition<Own> = [Own] extends [boolean] ? boolean : Own[]
type FacetFields = { [Name in FacetName]: z.ZodType<Condition<ValueOf<Name>>, Condition<ValueOf<Name>>> }

/** A flag takes true or false, and any other facet a list. An empty text stands for no split, or no category. */
function conditionOn(facet: Facet): z.ZodType {
  const { values } = facet
  if (typeof values === 'string') return z.array(values === 'id' ? id : z.string())
  return isFlag(facet) ? z.boolean() : z.array(z.enum(values.map(({ value }) => `${value}`)))
}

const facetFields = Object.fromEntries(FACET_NAMES.map((name) => [name, conditionOn(FACETS[name])])) as FacetFields

const sampleFields = {
  dataset: id,
  image: id,
  /** As the dataset's files give them. One text may hold several, with commas between. */
  ids: z.array(z.string()),
  /** The dataset's metadata, each as "name=value". Values of one name are alternatives. */
  field: z.array(z.string()),
  words,
  /** These rank the samples by how much they look like one of them, or like a description. */
  like: id,
  looks: words,
  lookAt: z.enum(LOOK_ATS),
  /** Whose tags, notes and reviews count and show. Without it, those of all people. */
  reviewer: id,
}

/** These need `run`, which also limits the samples to its own. */
const resultFields = {
  run: id,
  /** A review set, whose order is then the queue's. */
  set: id,
  /** As `field`, of the predictions. */
  resultField: z.array(z.string()),
  iouMin: fraction,
  iouMax: fraction,
  traceWords: words,
  /** The first three words of the reply, or fewer of them. */
  opening: words,
  /** The reply has more words than this. */
  replyOver: z.number().int().min(0),
  /** For `history`: only the steps of the run's series from this one on. */
  since: z.number().int().min(0),
  /** The other run of `cell`. */
  versus: id,
}

const fields = { ...sampleFields, ...resultFields, ...facetFields, sort: z.enum(SORTS) }

/** A sample passes when it meets every field; within a list, any value will do. Saved views store this. */
export const filterSchema = z.object(fields).partial()
export type SampleFilter = z.infer<typeof filterSchema>

/** The samples of one group, whose key is its value as text. */
export function filterOn(name: FacetName, key: string): SampleFilter {
  const { value } = textOf(FACETS[name], key)
  return { [name]: isFlag(FACETS[name]) ? value : [value] }
}

const NEED_NO_RUN = new Set([...Object.keys(sampleFields), ...FACET_NAMES.filter((name) => !needsRun(FACETS[name]))])

/** A comparison can also leave out each sample on which any of its runs has an error. */
export const comparisonFilterSchema = filterSchema.extend({ withoutErrors: z.boolean().optional() })
export type ComparisonFilter = z.infer<typeof comparisonFilterSchema>

export function withoutRun(filter: SampleFilter): SampleFilter {
  return Object.fromEntries(Object.entries(filter).filter(([name]) => NEED_NO_RUN.has(name)))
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
  const entries = Object.entries<z.ZodType>(fields).flatMap(([name, schema]) => {
    const isList = schema instanceof z.ZodArray
    const values = params
      .getAll(name)
      .map((text) => readValue(isList ? (schema.element as z.ZodType) : schema, text))
      .filter((value) => value !== undefined && (isList || value !== ''))
    return values.length > 0 ? [[name, isList ? values : values[0]]] : []
  })
  return Object.fromEntries(entries)
}
