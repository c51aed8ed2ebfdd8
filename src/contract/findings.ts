import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { ProbeName } from '../core/probes/probes.ts'
import type { LabelSet } from '../core/scoring/labels.ts'
import type { Interval } from '../core/statistics/statistics.ts'
import { filterSchema } from './filter.ts'

/** A group of samples that a search turned up. */
export interface FoundGroup {
  /** A few words for a heading or a bar, such as "the image has 4 or more labelled objects". */
  where: string
  /** The grid's query for its samples, without the run. */
  filter: string
  samples: number
  images: number
  /** One-sided, but for `differs`; clustered by image. */
  pValue: number
  /** With the whole search counted. */
  adjustedPValue: number
  /** Ids of samples that show it, each on another image; those whose image is at hand first. */
  examples: number[]
}

/** The mean of an outcome on a group and on the rest, with 95% intervals. */
export interface GroupMeans {
  mean: number
  interval: Interval | null
  restMean: number
  restInterval: Interval | null
}

interface Said extends FoundGroup {
  sentence: string
  /** What the whole figure would gain if these samples did as the rest do. A share, as all figures are. */
  pointsAtStake: number
  /** 95%, of `accuracy`, `difference` or `share`. */
  interval: Interval | null
}

export interface WeakFinding extends Said {
  kind: 'weak'
  accuracy: number
  restAccuracy: number
  restInterval: Interval | null
}

/** A difference is the run's accuracy minus the other's. */
export interface DiffersFinding extends Said {
  kind: 'differs'
  difference: number
  restDifference: number
  restInterval: Interval | null
  /** Of the run and of the other. */
  accuracies: [number, number]
  restAccuracies: [number, number]
}

export interface HabitFinding extends Said {
  kind: 'habit'
  share: number
  expectedShare: number
  /** What the two shares are of. */
  labels: [share: string, expected: string]
}

/** Its samples are those whose answer changed, or for a shortcut stayed. Only a loss of accuracy has an `interval`. */
export interface ProbeFinding extends Said {
  kind: 'probe'
  probe: ProbeName
  reading: 'brittle' | 'shortcut'
  accuracy: number
  sourceAccuracy: number
  sameAnswer: number
}

export type Finding = WeakFinding | DiffersFinding | HabitFinding | ProbeFinding

export interface Findings {
  run: { id: number; name: string }
  versus: { id: number; name: string } | null
  scoredAgainst: LabelSet
  /** Those searched: scored, by both runs if there are two, and passing the filter. */
  samples: number
  images: number
  /** The conditions and pairs of conditions that were searched. */
  groups: number
  /** The most points at stake first, but after a model's ignoring the words or the image. */
  findings: Finding[]
  /** Groups that do not survive the correction for the search. */
  leads: Finding[]
  /** The least gap to the rest that the search finds four times in five, in a group of a tenth of the samples. */
  detectable: number | null
  /** What was searched, and what could have been missed. */
  summary: string
  notes: string[]
}

const id = z.number().int()

const requestSchema = z.object({ runId: id, versusId: id.optional(), filter: filterSchema.optional() })
export type FindingsRequest = z.infer<typeof requestSchema>

export const findingsContract = {
  /** Of one run, its weak groups and habits. With `versusId`, the groups on which the gap between the two changes. */
  search: oc.input(requestSchema).output(type<Findings>()),
}
