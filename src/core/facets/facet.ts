import type { Colours } from '../colours.ts'
import type { Facts, Source } from './facts.ts'

/** A flag's values are booleans, and a tag's is its id. */
export type Value = string | number | boolean

export interface ValueText<Own extends Value = Value> {
  value: Own
  label: string
  meaning?: string
  colour?: Colours
}

/** One thing that can be said of a sample or a result. */
export interface FacetOf<From extends Source, Own extends Value> {
  source: From
  label: string
  /** Under the title of its breakdown. */
  description?: string
  /** In their natural order. Where the data brings them, they are any text, or ids. */
  values: readonly ValueText<Own>[] | 'text' | 'id'
  /** Of values that the data brings. Without it, the most frequent comes first. */
  order?(a: string, b: string): number
  /** Null where it does not apply, and a list where several values can hold at once. */
  of(facts: Facts[From]): NoInfer<Own> | readonly NoInfer<Own>[] | null
  /** Its values form a scale, so that findings also search each range from either end. */
  isOrdered?: boolean
  /** Completes "Accuracy is lower where", for the values from `first` to `last`. */
  where?(first: string, last: string): string
  /** Its heading among the filters, where it shares one with other facets. */
  heading?: string
  isFolded?: boolean
  /** For a source that exists without a run, while this facet does not. */
  needsRun?: boolean
}

export type Facet = { [From in Source]: FacetOf<From, Value> }[Source]

/** Keeps the types of the source and the values, from which the filter's type follows. */
export function facet<From extends Source, const Own extends Value = string>(
  definition: FacetOf<From, Own>,
): FacetOf<From, NoInfer<Own>> {
  return definition
}

export function flag(yes: string, no: string): ValueText<boolean>[] {
  return [
    { value: true, label: yes },
    { value: false, label: no },
  ]
}

/** For values that are listed elsewhere. */
export function described<Own extends string>(
  values: readonly Own[],
  texts: Record<Own, string | Omit<ValueText, 'value'>>,
): ValueText<Own>[] {
  return values.map((value) => {
    const text: string | Omit<ValueText, 'value'> = texts[value]
    return { value, ...(typeof text === 'string' ? { label: text } : text) }
  })
}

export function isFlag({ values }: Facet): boolean {
  return typeof values !== 'string' && typeof values[0]?.value === 'boolean'
}

export function needsRun({ source, needsRun = false }: Facet): boolean {
  return needsRun || ['result', 'series', 'probe', 'pair'].includes(source)
}

/** Counts and groups are keyed by a value's text. */
export function textOf({ values, label }: Facet, key: string): ValueText {
  if (typeof values !== 'string') return values.find(({ value }) => `${value}` === key) ?? { value: key, label: key }
  return { value: values === 'id' ? Number(key) : key, label: key || `No ${label.toLowerCase()}` }
}

export function inNaturalOrder({ values, order }: Facet, counts: ReadonlyMap<string, number>): string[] {
  if (typeof values !== 'string') return values.map(({ value }) => `${value}`).filter((key) => counts.has(key))
  const mostFrequentFirst = (a: string, b: string): number =>
    (counts.get(b) ?? 0) - (counts.get(a) ?? 0) || a.localeCompare(b, 'en')
  return [...counts.keys()].sort(order ?? mostFrequentFirst)
}
