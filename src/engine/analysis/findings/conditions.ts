import type { SampleFilter } from '../../../contract/filter.ts'
import { inNumberOrder, isRange, valueInWords } from '../../../core/answers/fields.ts'
import { type Facet, inNaturalOrder, textOf } from '../../../core/facets/facet.ts'
import { BREAKDOWNS, FACETS, type MetadataSource } from '../../../core/facets/facets.ts'
import type { Condition } from '../../../core/findings/lattice.ts'
import { LEAST_SAMPLES } from '../../../core/findings/level.ts'
import type { Column } from '../../browse/column.ts'

/** Its rows are places among the searched samples. */
export interface Described extends Condition {
  where: string
  filter: SampleFilter
}

/** For each set of a column's values, the places among `rows` that have one of them. */
function placesOf(column: Column, rows: Int32Array, sets: readonly (readonly string[])[]): Int32Array[] {
  const { codes, values } = column.state
  const setsOf = Map.groupBy(
    sets.flatMap((keys, set) => keys.map((key) => ({ key, set }))),
    ({ key }) => key,
  )
  const byCode = values.map((own) => [...new Set(own.flatMap((key) => setsOf.get(key)?.map(({ set }) => set) ?? []))])
  const [sizes, byCodeCount] = [new Int32Array(sets.length), new Int32Array(values.length)]
  for (let at = 0; at < rows.length; at++) (byCodeCount[codes[rows[at] as number] as number] as number)++
  for (const [code, own] of byCode.entries())
    for (const set of own) (sizes[set] as number) += byCodeCount[code] as number
  const places = Array.from(sizes, (size) => new Int32Array(size))
  sizes.fill(0)
  for (let at = 0; at < rows.length; at++) {
    const own = byCode[codes[rows[at] as number] as number] as number[]
    for (let each = 0; each < own.length; each++)
      (places[own[each] as number] as Int32Array)[(sizes[own[each] as number] as number)++] = at
  }
  return places
}

/** Each value alone, and the ranges from either end to each cut, which lies before the value of that number. */
function setsOf(keys: readonly string[], cuts: readonly number[]): string[][] {
  const ranges = cuts.flatMap((cut) => [keys.slice(0, cut), keys.slice(cut)])
  return [...keys.map((key) => [key]), ...ranges.filter(({ length }) => length > 1)]
}

/** Where the filter has narrowed a facet of which a sample can have several values, it could not ask for one more. */
export function facetConditions(
  columns: Record<(typeof BREAKDOWNS)[number], Column>,
  rows: Int32Array,
  filter: SampleFilter,
): Described[] {
  return BREAKDOWNS.flatMap((name, rank) => {
    const [facet, column]: [Facet, Column] = [FACETS[name], columns[name]]
    if (filter[name] && column.state.values.some(({ length }) => length > 1)) return []
    const keys =
      facet.isOrdered && typeof facet.values !== 'string'
        ? facet.values.map(({ value }) => `${value}`)
        : inNaturalOrder(facet, column.count(rows))
    const sets = setsOf(keys, facet.isOrdered ? [...keys.keys()].slice(1) : [])
    const allowed: readonly string[] | undefined = filter[name]?.length ? filter[name] : undefined
    return placesOf(column, rows, sets).map((own, at) => {
      const set = sets[at] as string[]
      const [first = '', last = ''] = [set[0], set.at(-1)]
      return {
        rows: own,
        family: name,
        // Where words name the same samples, they say more than a group's number does.
        complexity: (name === 'lookAlikes' ? 1.8 : 1 + rank / 100) + set.length / 1000,
        where: facet.where?.(first, last) ?? `${facet.label.toLowerCase()} is “${textOf(facet, first).label}”`,
        filter: { [name]: set.filter((key) => allowed?.includes(key) ?? true) },
      }
    })
  })
}

const QUANTILES = [0.1, 0.25, 0.5, 0.75, 0.9]

/** The cuts nearest to the quantiles, since every further range slows the search of all pairs. */
function cutsOf(counts: readonly number[]): number[] {
  const before = [0]
  for (const count of counts) before.push((before.at(-1) ?? 0) + count)
  const sum = before.at(-1) ?? 0
  const cuts = [...counts.keys()].slice(1)
  const nearest = (share: number): number[] =>
    cuts.toSorted((a, b) => Math.abs((before[a] ?? 0) - share * sum) - Math.abs((before[b] ?? 0) - share * sum))
  return cuts.length <= 8 ? cuts : [...new Set(QUANTILES.flatMap((share) => nearest(share).slice(0, 1)))]
}

function valuesInWords(set: readonly string[], keys: readonly string[], isNumeric: boolean): string {
  const [first = '', last = ''] = [set[0], set.at(-1)]
  if (set.length === 1) return isNumeric ? valueInWords(first).toLowerCase() : `“${first}”`
  if (first !== keys[0]) return `${first.split('..')[0]} or more`
  return isRange(last) && last !== '0..0' ? `below ${last.split('..')[1]}` : `at most ${last.split('..')[0]}`
}

export function metadataConditions(
  source: MetadataSource,
  { name, column, isNumeric }: { name: string; column: Column; isNumeric: boolean },
  rows: Int32Array,
): Described[] {
  const counts = column.count(rows)
  const keys = [...counts.keys()].sort(inNumberOrder)
  const sets = setsOf(keys, isNumeric ? cutsOf(keys.map((key) => counts.get(key) ?? 0)) : [])
  return placesOf(column, rows, sets).map((own, at) => {
    const set = sets[at] as string[]
    return {
      rows: own,
      family: `${source} ${name}`,
      complexity: 1.2 + set.length / 1000,
      where: `${name} is ${valuesInWords(set, keys, isNumeric)}`,
      filter: { [source]: set.map((key) => `${name}=${key}`) },
    }
  })
}

const ARTICLES = new Set(['a', 'an', 'the'])
const LONGEST_WORD = 50

/** Each word, and each two words in a row. `words` are searchable texts. */
export function wordConditions(words: readonly string[], rows: Int32Array): Described[] {
  interface Entry {
    places: number[]
    followedBy: Map<Entry, number[]>
    word: string
  }
  const entries = new Map<string, Entry>()
  const note = (places: number[], at: number): void => {
    if (places[places.length - 1] !== at) places.push(at)
  }
  for (let at = 0; at < rows.length; at++) {
    let previous: Entry | undefined
    for (const word of (words[rows[at] as number] as string).split(' ')) {
      if (word === '' || word.length > LONGEST_WORD) {
        previous = undefined
        continue
      }
      const entry: Entry = entries.get(word) ?? { word, places: [], followedBy: new Map() }
      if (entry.places.length === 0) entries.set(word, entry)
      note(entry.places, at)
      const pair = previous?.followedBy.get(entry)
      if (pair) note(pair, at)
      else previous?.followedBy.set(entry, [at])
      previous = entry
    }
  }
  const described = (text: string, places: number[], complexity: number): Described | [] =>
    places.length < LEAST_SAMPLES
      ? []
      : { rows: new Int32Array(places), complexity, where: `${SAYS} “${text}”`, filter: { words: `"${text}"` } }
  return [...entries.values()].flatMap(({ word, places, followedBy }) =>
    [
      ARTICLES.has(word) ? [] : described(word, places, 1.3),
      ...[...followedBy].map(([next, pair]) => described(`${word} ${next.word}`, pair, 1.6)),
    ].flat(),
  )
}

const SAYS = 'the expression has'
const SUBJECTS = [SAYS, 'the image has', 'the target']

/** The simplest first, and a subject that several share only once. */
export function inWords(conditions: readonly Described[]): string {
  const clauses = conditions.toSorted((a, b) => a.complexity - b.complexity).map(({ where }) => where)
  const bySubject = Map.groupBy(clauses, (clause) => SUBJECTS.find((each) => clause.startsWith(each)) ?? clause)
  return [...bySubject]
    .flatMap(([subject, own]) => own.map((clause, at) => (at === 0 ? clause : clause.slice(subject.length + 1))))
    .join(' and ')
}

/** The samples that pass the filter and meet a condition that was drawn from among them. */
export function narrowed(filter: SampleFilter, { words, ...own }: SampleFilter): SampleFilter {
  const both = { ...filter, ...own }
  if (words) both.words = `${words} ${filter.words ?? ''}`.trim()
  for (const source of ['field', 'resultField'] as const) {
    const name = own[source]?.[0]?.split('=')[0]
    if (name !== undefined)
      both[source] = [...(filter[source] ?? []).filter((each) => !each.startsWith(`${name}=`)), ...(own[source] ?? [])]
  }
  return both
}
