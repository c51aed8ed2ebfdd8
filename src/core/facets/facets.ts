import { LABEL_VERDICT_TEXT, LABEL_VERDICTS } from '../audit/verdicts.ts'
import { WORDINGS, wordingOf } from '../language/wording.ts'
import { wordsOf } from '../language/words.ts'
import { READINGS } from '../pipeline/trace.ts'
import { PROBE_NAMES, PROBES } from '../probes/probes.ts'
import { BLAME_TEXT, MISS_TEXT } from '../scoring/failure-text.ts'
import { MISSES } from '../scoring/miss.ts'
import { inSplitOrder } from '../scoring/official-splits.ts'
import { BLAMES, OUTCOMES } from '../scoring/score.ts'
import { HISTORIES, HISTORY_TEXT, historyOf } from '../series/history.ts'
import { BOX_TRAIT_NAMES, BOX_TRAITS } from './box-traits.ts'
import { described, type Facet, facet, flag } from './facet.ts'
import type { Source } from './facts.ts'
import { TARGET_FACETS } from './target-facets.ts'
import { sizeBucketOf } from './target-size.ts'

/** Of buckets named like "under-5", "5-10" and "over-20": where the first starts and the last ends. */
function boundsOf(first: string, last: string): [from: number | null, to: number | null] {
  const [from, to] = [first.split('-').find((part) => part !== 'over'), last.split('-')[1]]
  return [Number(from) || null, last.startsWith('over') ? null : Number(to)]
}

const PROBE_VALUES = PROBE_NAMES.map((value) => ({ value, label: PROBES[value].label, meaning: PROBES[value].does }))

/**
 * Every facet, under its name in a filter and in the order of the filter panel. Each is a filter with counts. One of a
 * sample or a result is also a stratum, and one of a sample is also a breakdown and a figure.
 */
export const FACETS = {
  verdict: facet({
    source: 'result',
    label: 'Verdict',
    values: [
      { value: 'correct', label: 'Correct' },
      { value: 'wrong', label: 'Wrong' },
      { value: 'unscored', label: 'Unscored', meaning: 'It has an answer, and no label to score that against' },
      { value: 'pending', label: 'Pending' },
    ],
    of({ outcome, isCorrect }) {
      if (outcome === 'pending') return 'pending'
      if (isCorrect === null) return 'unscored'
      return isCorrect ? 'correct' : 'wrong'
    },
  }),
  history: facet({
    source: 'series',
    label: 'History',
    values: described(HISTORIES, HISTORY_TEXT),
    of: ({ course }) => course && historyOf(course),
  }),
  blame: facet({ source: 'result', label: 'Blame', values: described(BLAMES, BLAME_TEXT), of: ({ blame }) => blame }),
  miss: facet({
    source: 'result',
    label: 'Kind of miss',
    values: described(MISSES, MISS_TEXT),
    of: ({ miss }) => miss,
  }),
  maskIou: facet({
    source: 'result',
    label: 'Mask IoU',
    values: [
      { value: 'under-50', label: '0.5 or less' },
      { value: '50-70', label: '0.5 to 0.7' },
      { value: '70-90', label: '0.7 to 0.9' },
      { value: 'over-90', label: 'Above 0.9' },
    ],
    of({ maskIou: iou }) {
      if (iou === null) return null
      return iou > 0.9 ? 'over-90' : iou > 0.7 ? '70-90' : iou > 0.5 ? '50-70' : 'under-50'
    },
  }),
  lostAt: facet({ source: 'result', label: 'Lost at', values: 'text', of: ({ lostAt }) => lostAt }),
  reading: facet({
    source: 'result',
    label: 'Confidence',
    values: described(READINGS, {
      sure: 'Sure',
      unsure: 'Unsure',
      ambiguous: { label: 'Ambiguous', meaning: 'The words fit several objects' },
      'not-found': 'Not found',
    }),
    of: ({ reading }) => reading,
  }),
  changedUnder: facet({
    source: 'probe',
    label: 'Changed its answer under a probe',
    values: PROBE_VALUES,
    of: ({ changed }) => (changed.length > 0 ? changed : null),
  }),
  sameUnder: facet({
    source: 'probe',
    label: 'Kept its answer under a probe',
    isFolded: true,
    values: PROBE_VALUES,
    of: ({ same }) => (same.length > 0 ? same : null),
  }),
  reviewed: facet({
    source: 'review',
    label: 'Reviewed',
    heading: 'Review',
    values: flag('Reviewed', 'Not reviewed').reverse(),
    of: ({ isReviewed }) => isReviewed,
  }),
  noted: facet({
    source: 'review',
    label: 'Note',
    heading: 'Review',
    values: flag('Has a note', 'No note'),
    of: ({ isNoted }) => isNoted,
  }),
  disputed: facet({
    source: 'review',
    label: 'Disagreement',
    heading: 'Review',
    needsRun: true,
    values: flag('Reviewers differ', 'No disagreement'),
    of: ({ isDisputed }) => isDisputed,
  }),
  tag: facet<'review', number>({
    source: 'review',
    label: 'Tag',
    values: 'id',
    of: ({ tagIds }) => (tagIds.length > 0 ? tagIds : null),
  }),
  tagged: facet({
    source: 'review',
    label: 'Tagged',
    heading: 'Tag',
    values: flag('Any tag', 'No tag'),
    of: ({ tagIds }) => tagIds.length > 0,
  }),
  split: facet({
    source: 'sample',
    label: 'Split',
    values: 'text',
    order: (a, b) => inSplitOrder(a || null, b || null),
    where: (split) => (split ? `the split is ${split}` : 'there is no split'),
    of: ({ split }) => split ?? '',
  }),
  category: facet({
    source: 'sample',
    label: 'Category',
    description: 'The most frequent first; a pale bar rests on one image',
    values: 'text',
    where: (category) => (category ? `the category is “${category}”` : 'there is no category'),
    of: ({ category }) => category ?? '',
  }),
  size: facet({
    source: 'sample',
    label: 'Target size',
    description: "The ground-truth box's share of the image",
    values: [
      { value: 'under-5', label: 'Under 5%' },
      { value: '5-10', label: '5 to 10%' },
      { value: '10-20', label: '10 to 20%' },
      { value: 'over-20', label: '20% or more' },
    ],
    isOrdered: true,
    where(first, last) {
      const [from, to] = boundsOf(first, last)
      const share = from && to ? `${from} to ${to}%` : to ? `under ${to}%` : `${from}% or more`
      return `the target covers ${share} of the image`
    },
    of: ({ truth, imageSize }) => sizeBucketOf(truth, imageSize),
  }),
  length: facet({
    source: 'sample',
    label: 'Expression length',
    description: 'In words',
    isFolded: true,
    values: [
      { value: '1-2', label: '1 or 2 words' },
      { value: '3-4', label: '3 or 4 words' },
      { value: '5-8', label: '5 to 8 words' },
      { value: 'over-8', label: '9 words or more' },
    ],
    isOrdered: true,
    where(first, last) {
      const [from, to] = boundsOf(first, last)
      const least = first === 'over-8' ? 9 : from
      const count = to === null ? `${least} or more` : least === 1 ? `at most ${to}` : `${least} to ${to}`
      return `the expression has ${count} words`
    },
    of({ expression }) {
      const { length } = wordsOf(expression)
      if (length <= 2) return '1-2'
      if (length <= 4) return '3-4'
      return length <= 8 ? '5-8' : 'over-8'
    },
  }),
  wording: facet({
    source: 'sample',
    label: 'Kind of wording',
    description: 'Found by word lists; an expression may have several kinds, or none',
    isFolded: true,
    values: described(WORDINGS, { position: 'Position', colour: 'Colour', order: 'Order', relation: 'Relation' }),
    where: (kind) => `the expression has a word of ${kind}`,
    of: ({ expression }) => wordingOf(expression),
  }),
  ...TARGET_FACETS,
  answerBox: facet({
    source: 'result',
    label: 'Answer box',
    isFolded: true,
    values: described(BOX_TRAIT_NAMES, BOX_TRAITS),
    of: ({ boxTraits }) => boxTraits,
  }),
  corrected: facet({
    source: 'label',
    label: 'Corrected',
    heading: 'Label',
    isFolded: true,
    values: flag('Corrected', 'Not corrected'),
    of: ({ isCorrected }) => isCorrected,
  }),
  excluded: facet({
    source: 'label',
    label: 'Excluded',
    heading: 'Label',
    isFolded: true,
    values: flag('Excluded', 'Not excluded'),
    of: ({ isExcluded }) => isExcluded,
  }),
  audited: facet({
    source: 'label',
    label: 'Verdict on the label',
    isFolded: true,
    values: described(LABEL_VERDICTS, LABEL_VERDICT_TEXT),
    of: ({ verdict }) => verdict,
  }),
  outcome: facet({
    source: 'result',
    label: 'Outcome',
    isFolded: true,
    values: described([...OUTCOMES.filter((outcome) => outcome !== 'pending'), 'pending'], {
      chosen: 'Gave a box',
      rejected: 'Chose none',
      unreadable: 'Unreadable reply',
      'no-answer': 'Gave no box',
      'no-candidates': 'No candidates',
      error: 'A stage failed',
      pending: 'Not run yet',
    }),
    of: ({ outcome }) => outcome,
  }),
  recalled: facet({
    source: 'result',
    label: 'Candidate recall',
    heading: 'Trace',
    isFolded: true,
    values: flag('Target among candidates', 'Target not a candidate'),
    of: ({ isRecalled }) => isRecalled,
  }),
  reasoning: facet({
    source: 'result',
    label: 'Reasoning',
    heading: 'Trace',
    isFolded: true,
    values: flag('With reasoning', 'No reasoning steps'),
    of: ({ reasoningSteps }) => (reasoningSteps === null ? null : reasoningSteps > 0),
  }),
  cell: facet({
    source: 'pair',
    label: 'Against another run',
    isFolded: true,
    values: [
      { value: 'both', label: 'Both right' },
      { value: 'only-this', label: 'Only this run right' },
      { value: 'only-other', label: 'Only the other right' },
      { value: 'neither', label: 'Neither right' },
    ],
    of({ isCorrect, isOtherCorrect }) {
      if (isCorrect) return isOtherCorrect ? 'both' : 'only-this'
      return isOtherCorrect ? 'only-other' : 'neither'
    },
  }),
} satisfies Record<string, Facet>

export type FacetName<From extends Source = Source> = {
  [Name in keyof typeof FACETS]: (typeof FACETS)[Name]['source'] extends From ? Name : never
}[keyof typeof FACETS]

export const FACET_NAMES = Object.keys(FACETS) as FacetName[]

export function facetsFrom<From extends Source>(...sources: From[]): FacetName<From>[] {
  return sources.flatMap((source) => FACET_NAMES.filter((name) => FACETS[name].source === source)) as FacetName<From>[]
}

/** What accuracy is broken down by. A result's facets are left out, since a group must not depend on its own score. */
export const BREAKDOWNS = facetsFrom('sample')

/** Where a sample can have several values, each combination of them is a stratum. */
export const STRATA = facetsFrom('sample', 'result')

/** The facets that the data brings: one for each name in the metadata. A filter takes them as "name=value". */
export const METADATA = {
  field: { description: 'Metadata of the dataset', needsRun: false },
  resultField: { description: 'Metadata of the predictions', needsRun: true },
}
export type MetadataSource = keyof typeof METADATA
export const METADATA_SOURCES = Object.keys(METADATA) as MetadataSource[]
