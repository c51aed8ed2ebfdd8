import type { Facet } from '../../../contract/browse.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import type { Tag } from '../../../contract/review.ts'
import { inNumberOrder, splitCondition, valueInWords } from '../../../core/answers/fields.ts'
import { LENGTH_BUCKETS, LENGTH_LABELS, SIZE_BUCKETS, SIZE_LABELS } from '../../../core/facets/buckets.ts'
import { MISSES } from '../../../core/scoring/miss.ts'
import { BLAMES } from '../../../core/scoring/score.ts'
import { BLAME_TEXT, blameColour, MISS_TEXT } from '../../ui/index.ts'

export type ChoiceFacet = Exclude<Facet, 'iou'>

/** One box to tick. */
export interface Choice {
  facet: ChoiceFacet
  value: string | number | boolean
  label: string
  colour?: string
  hint?: string
  /** The further field that it is a value of. */
  group?: string
}

function choices(facet: ChoiceFacet, labels: Record<string, string>): Choice[] {
  return Object.entries(labels).map(([value, label]) => ({ facet, value, label }))
}

const flag = (facet: ChoiceFacet, value: boolean, label: string): Choice => ({ facet, value, label })

const FIXED: readonly Choice[] = [
  ...choices('verdict', { correct: 'Correct', wrong: 'Wrong', unscored: 'Unscored', pending: 'Pending' }),
  ...BLAMES.map((value): Choice => {
    const { label, meaning } = BLAME_TEXT[value]
    return { facet: 'blame', value, label, hint: meaning, colour: blameColour(value) }
  }),
  ...MISSES.map(
    (value): Choice => ({ facet: 'miss', value, label: MISS_TEXT[value].label, hint: MISS_TEXT[value].meaning }),
  ),
  ...choices('cell', {
    both: 'Both right',
    'only-this': 'Only this run right',
    'only-other': 'Only the other right',
    neither: 'Neither right',
  }),
  ...choices('outcome', {
    chosen: 'Gave a box',
    rejected: 'Chose none',
    unreadable: 'Unreadable reply',
    'no-answer': 'No answer',
    'no-candidates': 'No candidates',
    error: 'A stage failed',
    pending: 'Not run yet',
  }),
  flag('recalled', true, 'Target among candidates'),
  flag('recalled', false, 'Target not a candidate'),
  flag('reasoning', true, 'With reasoning'),
  flag('reasoning', false, 'No reasoning steps'),
  ...SIZE_BUCKETS.map((value): Choice => ({ facet: 'size', value, label: SIZE_LABELS[value] })),
  ...LENGTH_BUCKETS.map((value): Choice => ({ facet: 'length', value, label: LENGTH_LABELS[value] })),
  ...choices('wording', { position: 'Position', colour: 'Colour', order: 'Order', relation: 'Relation' }),
  flag('reviewed', false, 'Not reviewed'),
  flag('reviewed', true, 'Reviewed'),
  flag('disputed', true, 'Reviewers differ'),
  flag('disputed', false, 'No disagreement'),
  flag('noted', true, 'Has a note'),
  flag('noted', false, 'No note'),
  flag('tagged', true, 'Any tag'),
  flag('tagged', false, 'No tag'),
  flag('corrected', true, 'Corrected'),
  flag('corrected', false, 'Not corrected'),
  flag('excluded', true, 'Excluded'),
  flag('excluded', false, 'Not excluded'),
]

export const GROUPS: readonly { title: string; facets: readonly ChoiceFacet[]; needsRun?: true; isFolded?: true }[] = [
  { title: 'Outcome', facets: ['verdict'], needsRun: true },
  { title: 'Blame', facets: ['blame'], needsRun: true },
  { title: 'Kind of miss', facets: ['miss'], needsRun: true },
  { title: 'Lost at', facets: ['lostAt'], needsRun: true },
  { title: 'Review', facets: ['reviewed', 'noted', 'disputed'] },
  { title: 'Tag', facets: ['tag', 'tagged'] },
  { title: 'Split', facets: ['split'] },
  { title: 'Category', facets: ['category'] },
  { title: 'Fields', facets: ['field'], isFolded: true },
  { title: 'Fields of the run', facets: ['resultField'], needsRun: true, isFolded: true },
  { title: 'Target size', facets: ['size'] },
  { title: 'Expression length', facets: ['length'], isFolded: true },
  { title: 'Wording', facets: ['wording'], isFolded: true },
  { title: 'Label', facets: ['corrected', 'excluded'], isFolded: true },
  { title: 'Answer', facets: ['outcome'], needsRun: true, isFolded: true },
  { title: 'Trace', facets: ['recalled', 'reasoning'], needsRun: true, isFolded: true },
  { title: 'Against another run', facets: ['cell'], needsRun: true, isFolded: true },
]

function chosenValues(filter: SampleFilter, facet: ChoiceFacet): Choice['value'][] {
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
  if (facet === 'field' || facet === 'resultField') {
    return [...new Set([...(counts?.keys() ?? []), ...(filter[facet] ?? [])])]
      .map((value) => ({ value, parts: splitCondition(value) }))
      .sort(({ parts: a }, { parts: b }) => inNumberOrder(a[1], b[1]) || a[1].localeCompare(b[1]))
      .map(({ value, parts: [group, written] }) => ({ facet, value, group, label: valueInWords(written) }))
  }
  if (facet === 'lostAt' || facet === 'split' || facet === 'category') {
    const countOf = (value: string): number => (facet !== 'split' && counts?.get(value)) || 0
    return [...new Set([...(counts?.keys() ?? []), ...(filter[facet] ?? [])])]
      .sort((a, b) => countOf(b) - countOf(a) || a.localeCompare(b))
      .map((value) => ({ facet, value, label: value || `No ${facet}` }))
  }
  const all =
    facet === 'tag'
      ? tags.map(({ id, name, colour }): Choice => ({ facet, value: id, label: name, colour }))
      : FIXED.filter((choice) => choice.facet === facet)
  const isOffered = ({ value }: Choice): boolean =>
    // Every unannotated sample has "no note": it is worth a line only in a link that asks for it.
    facet === 'reviewed' ||
    (Boolean(counts?.has(String(value))) && (value !== false || (facet !== 'noted' && facet !== 'disputed')))
  return all.filter((choice) => isOffered(choice) || isChosen(filter, choice))
}
