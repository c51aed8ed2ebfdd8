import { points, pText, range, signedPoints } from '../core/scoring/figures.ts'
import { labelsNote } from '../core/scoring/labels.ts'
import type { Finding, Findings } from './findings.ts'

export const LEADS_TEXT = 'Leads, which chance could have given in a search of this size'

/** The figures that stand under a finding's sentence. */
export function detailsOf({ kind, interval, pointsAtStake, adjustedPValue }: Finding): string[] {
  return [
    ...(Number(points(pointsAtStake)) > 0 ? [`${points(pointsAtStake)} points at stake`] : []),
    ...(interval
      ? [
          `95%${kind === 'probe' ? ' of the change' : ''}: ${range(interval, ['differs', 'probe'].includes(kind) ? signedPoints : points)}`,
        ]
      : []),
    `adjusted ${pText(adjustedPValue)}`,
  ]
}

/** As a terminal shows them. */
export function findingsText({ findings, leads, summary, notes, scoredAgainst }: Findings): string {
  const entry = (finding: Finding, mark: string): string =>
    [`${mark} ${finding.sentence}`, detailsOf(finding).join(', '), `--filter '${finding.filter}'`].join('\n   ')
  return [
    findings.map((finding, place) => entry(finding, `${place + 1}.`)),
    [summary, ...notes, labelsNote(scoredAgainst)],
    leads.length > 0 ? [`${LEADS_TEXT}:`, ...leads.map((lead) => entry(lead, ' -'))] : [],
  ]
    .filter(({ length }) => length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')
}
