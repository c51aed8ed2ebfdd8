import { formatDecimal } from '../../format.ts'
import { type Candidate, isFromCheck, sumOfTerms, TERMS, type Term } from '../../pipeline/trace.ts'

/** A term that gave less than this share of what the strongest gave is not worth a clause. */
const WORTH_NAMING = 1 / 3

export const rankTerms = ({ terms = [] }: Candidate): Term[] => terms.filter((term) => !isFromCheck(term))
const nameOf = ({ number, concept }: Candidate): string => `${number} (${concept})`

/** Why the first of the ranking is ahead of the second. Null where nothing was ranked. */
export function rankSentence(candidates: readonly Candidate[]): string | null {
  const sumOf = (candidate: Candidate, name?: Term['name']): number =>
    sumOfTerms(rankTerms(candidate).filter((term) => term.name === (name ?? term.name)))
  const [first, second] = candidates.filter(({ terms }) => terms).sort((a, b) => sumOf(b) - sumOf(a))
  if (!first) return null
  if (!second) return `Candidate ${nameOf(first)} ranks first, as the only one.`
  const lead = formatDecimal(sumOf(first) - sumOf(second))
  if (Number(lead) === 0) return `Candidate ${nameOf(first)} and candidate ${nameOf(second)} rank level.`

  const gaps = [...new Set([first, second].flatMap(rankTerms).map(({ name }) => name))]
    .map((name) => ({ name, gap: sumOf(first, name) - sumOf(second, name) }))
    .sort((a, b) => b.gap - a.gap)
  const least = WORTH_NAMING * (gaps[0]?.gap ?? 0)
  const said = ({ name, gap }: (typeof gaps)[number]): string => `${TERMS[name]} (${formatDecimal(Math.abs(gap))})`
  const reasons = gaps.slice(0, 2).filter(({ gap }) => gap >= least)
  const against = gaps.slice(-1).filter(({ gap }) => -gap >= least)
  return [
    `Candidate ${nameOf(first)} ranks first, ${lead} points ahead of candidate ${nameOf(second)}, mainly for ${reasons.map(said).join(' and ')}.`,
    ...against.map((term) => `Candidate ${second.number} does better on ${said(term)}.`),
  ].join(' ')
}
