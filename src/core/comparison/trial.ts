import { formatCount, plural } from '../format.ts'
import { points, range, signedPoints } from '../scoring/figures.ts'
import type { Interval } from '../statistics/statistics.ts'

/** The filtered samples of a trial, or its control: a random draw from a part of the base run. */
export interface TrialPart {
  /** The base's samples that it stands for, and how many of them the base has wrong. */
  standsFor: number
  wrongBefore: number
  drawn: number
  /** Of those drawn: wrong in the base and right in the trial, and the reverse. */
  mended: number
  broke: number
}

/** The trial's accuracy less the base's, on all of the base's samples. */
export interface Projection {
  difference: number
  /** 95%, for the luck of the draw. */
  interval: Interval
}

const Z = 1.959964

/** How far the share in a whole part may lie below and above that in a draw: Wilson's score limits, for a finite part. */
function reachOf(count: number, possible: number, { drawn, standsFor }: TrialPart): [number, number] {
  if (drawn === standsFor) return [0, 0]
  const k = (Z ** 2 * (standsFor - drawn)) / (drawn * (standsFor - 1))
  const limit = (side: -1 | 1): number => {
    // The correction for continuity keeps the coverage where a change is rare.
    const p = (count + side / 2) / drawn
    if (p <= 0 || p >= 1) return Number(p >= 1)
    return (p + k / 2 + side * Math.sqrt(k * p * (1 - p) + (k * k) / 4)) / (1 + k)
  }
  const share = count / drawn
  return [Math.max(0, share - limit(-1)), Math.max(0, Math.min(limit(1), possible / standsFor) - share)]
}

/**
 * Weights each part by what it stands for. The limits for the shares mended and broken are joined as in Newcombe's
 * method for paired shares, so a control in which nothing broke still leaves room for breakage.
 * Null when a part stands for samples and has none.
 */
export function project(all: readonly TrialPart[]): Projection | null {
  const parts = all.filter(({ standsFor }) => standsFor > 0)
  if (parts.length === 0 || parts.some(({ drawn }) => drawn === 0)) return null
  const samples = parts.reduce((sum, { standsFor }) => sum + standsFor, 0)
  let [gain, below, above] = [0, 0, 0]
  for (const part of parts) {
    const { standsFor, wrongBefore, drawn, mended, broke } = part
    const [fewerMended, moreMended] = reachOf(mended, wrongBefore, part)
    const [fewerBroke, moreBroke] = reachOf(broke, standsFor - wrongBefore, part)
    // A sample cannot do both, so the two shares move against each other.
    const link = mended * broke && Math.sqrt((mended * broke) / ((drawn - mended) * (drawn - broke)))
    const joined = (a: number, b: number): number => standsFor ** 2 * (a * a + b * b + 2 * link * a * b)
    gain += (standsFor * (mended - broke)) / drawn
    below += joined(fewerMended, moreBroke)
    above += joined(moreMended, fewerBroke)
  }
  const shareOf = (count: number): number => Math.max(-1, Math.min(1, count / samples))
  return { difference: shareOf(gain), interval: [shareOf(gain - Math.sqrt(below)), shareOf(gain + Math.sqrt(above))] }
}

export interface TrialOutcome {
  /** The runs' names. */
  name: string
  base: string
  filter: string
  isFinished: boolean
  /** The drawn samples on which the trial or its base has an error. They are in no other count. */
  errors: number
  filtered: TrialPart
  control: TrialPart
  mended: number
  broke: number
}

/** Null until it is finished, and its errors are mended. */
export function projectTrial({ isFinished, errors, filtered, control }: TrialOutcome): Projection | null {
  return isFinished && errors === 0 ? project([filtered, control]) : null
}

export function projectionText({ difference, interval }: Projection): string {
  return `${signedPoints(difference)} points (95% interval ${range(interval, signedPoints)})`
}

export function trialSentence(trial: TrialOutcome, projected: Projection | null): string {
  const { name, base, filtered, control, mended, broke } = trial
  const counts = `Of ${plural(filtered.drawn + control.drawn, 'sample')}, ${name} mended ${formatCount(mended)} and broke ${formatCount(broke)}.`
  if (!trial.isFinished) return `${counts} The projection comes when it is finished.`
  if (trial.errors > 0)
    return `${counts} On ${formatCount(trial.errors)} more, it or ${base} ended in an error. The projection comes when those are tried again or left out.`
  if (!projected) return `${counts} It has no control, so nothing is known of the other samples of ${base}.`
  const { difference, interval } = projected
  const [low, high] = interval
  const whole = `all ${plural(filtered.standsFor + control.standsFor, 'sample')} of ${base}`
  if (low === high)
    return `${counts} Those are ${whole}, so the difference is exactly ${signedPoints(difference)} points.`
  const reading =
    low > 0
      ? 'a full run should come out ahead'
      : high < 0
        ? 'a full run should come out behind'
        : 'a full run could go either way, and a larger draw would narrow that'
  return `${counts} On ${whole} that projects to ${projectionText(projected)}: ${reading}.`
}

/** The share in points, for a part's line in a table. */
export function netChange({ drawn, mended, broke }: TrialPart): string {
  return drawn > 0 ? signedPoints((mended - broke) / drawn) : points(null)
}
