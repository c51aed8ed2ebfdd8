import { formatCount, formatDecimal, plural } from '../core/format.ts'
import { points, range } from '../core/scoring/figures.ts'
import { drawInWords, type SetReport, type Share } from './review-sets.ts'

// A review set's report in words, the same in the app, in a table and under a figure.

/** "31.0 (25.0 to 38.0)", in percent. */
export function shareInWords({ share, interval }: Share): string {
  return interval ? `${points(share)} (${range(interval)})` : points(share)
}

export const KAPPA_NAMES = { cohen: "Cohen's kappa", fleiss: "Fleiss's kappa" }

export function methodInWords({ set, reviewed, reviewedTwice, agreement, kappa }: SetReport): string[] {
  const people = set.reviewers.filter(({ kind }) => kind === 'person').length
  const agreed =
    agreement && kappa !== null
      ? ` ${KAPPA_NAMES[agreement]} ${formatDecimal(kappa)}, pooled over the tags, on ${plural(reviewedTwice, 'sample')}.`
      : ''
  return [
    `Drawn at random: ${drawInWords(set)}. ${formatCount(reviewed)} reviewed, by ${plural(people, 'person', 'people')}.${agreed}`,
    'Intervals are 95%, clustered by image. A sample may have several tags.',
  ]
}
