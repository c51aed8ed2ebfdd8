import type { SampleFilter } from '../../../contract/filter.ts'
import type { Tag } from '../../../contract/review.ts'
import { inNumberOrder, splitCondition, valueInWords } from '../../../core/answers/fields.ts'
import { cssColour } from '../../../core/colours.ts'
import { inNaturalOrder, needsRun, textOf, type Value } from '../../../core/facets/facet.ts'
import {
  FACET_NAMES,
  FACETS,
  type FacetName,
  METADATA,
  METADATA_SOURCES,
  type MetadataSource,
} from '../../../core/facets/facets.ts'
import { isBlameless } from '../../../core/scoring/failure-text.ts'

type ChoiceFacet = FacetName | MetadataSource

/** One box to tick. */
export interface Choice {
  facet: ChoiceFacet
  value: Value
  label: string
  colour?: string
  hint?: string
  /** The name in the metadata that it is a value of. */
  group?: string
}

interface Group {
  title: string
  facets: ChoiceFacet[]
  needsRun: boolean
  isFolded: boolean
}

const FACET_GROUPS = [...Map.groupBy(FACET_NAMES, (name) => FACETS[name].heading ?? FACETS[name].label)].map(
  ([title, facets]): Group => ({
    title,
    facets,
    needsRun: facets.every((name) => needsRun(FACETS[name])),
    isFolded: facets.every((name) => FACETS[name].isFolded),
  }),
)

/** The headings of the filter panel. The metadata comes first among the folded ones. */
export const GROUPS: readonly Group[] = [
  ...FACET_GROUPS.filter(({ isFolded }) => !isFolded),
  ...METADATA_SOURCES.map((source) => {
    const { description, needsRun } = METADATA[source]
    return { title: description, facets: [source], needsRun, isFolded: true }
  }),
  ...FACET_GROUPS.filter(({ isFolded }) => isFolded),
]

function chosenValues(filter: SampleFilter, facet: ChoiceFacet): Value[] {
  return [filter[facet] ?? []].flat()
}

export function isChosen(filter: SampleFilter, { facet, value }: Choice): boolean {
  return chosenValues(filter, facet).includes(value)
}

export function toggled(filter: SampleFilter, choice: Choice): SampleFilter {
  const { facet, value } = choice
  const others = chosenValues(filter, facet).filter((one) => one !== value)
  if (typeof value === 'boolean') return { ...filter, [facet]: isChosen(filter, choice) ? undefined : value }
  return { ...filter, [facet]: isChosen(filter, choice) ? others : [...others, value] }
}

export function cleared({ dataset, run, sort }: SampleFilter): SampleFilter {
  return { dataset, run, sort }
}

/** Those that some sample has, and those that are ticked. */
export function choicesOf(
  facet: ChoiceFacet,
  filter: SampleFilter,
  counts: ReadonlyMap<string, number> | undefined,
  tags: readonly Tag[],
): Choice[] {
  const offered = new Map(counts)
  // Every unannotated sample has "no note": it is worth a line only in a link that asks for it.
  if (facet === 'noted' || facet === 'disputed') offered.delete('false')
  // Kinds of miss say the same, in the words that the cards use.
  if (facet === 'blame') for (const key of [...offered.keys()].filter(isBlameless)) offered.delete(key)
  const always = facet === 'reviewed' ? [true, false] : chosenValues(filter, facet)
  for (const key of always.map(String)) offered.set(key, offered.get(key) ?? 0)

  if (facet === 'field' || facet === 'resultField') {
    return [...offered.keys()]
      .map((value) => ({ value, parts: splitCondition(value) }))
      .sort(({ parts: a }, { parts: b }) => inNumberOrder(a[1], b[1]) || a[1].localeCompare(b[1]))
      .map(({ value, parts: [group, written] }) => ({ facet, value, group, label: valueInWords(written) }))
  }
  if (facet === 'tag') {
    return tags
      .filter(({ id }) => offered.has(`${id}`))
      .map(({ id, name, colour }) => ({ facet, value: id, label: name, colour }))
  }
  return inNaturalOrder(FACETS[facet], offered).map((key) => {
    const { value, label, meaning, colour } = textOf(FACETS[facet], key)
    return { facet, value, label, hint: meaning, colour: colour && cssColour(colour) }
  })
}
