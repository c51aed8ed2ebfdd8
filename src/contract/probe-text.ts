import { capsInWords, estimateInWords, reuseInWords } from '../core/cost/estimate-text.ts'
import { formatCount, formatPercent, plural } from '../core/format.ts'
import type { Baselines } from '../core/probes/baselines.ts'
import { SKIPS, type Skip } from '../core/probes/skips.ts'
import { range, roughly } from '../core/scoring/figures.ts'
import type { ProbeForecast, ProbeResult, SteadyAccuracy } from './probes.ts'

const LIST = new Intl.ListFormat('en-GB')

/** Empty where none was skipped. */
export function skipsInWords(skips: ProbeResult['skips']): string {
  const parts = Object.entries(skips).map(([skip, count]) => `${formatCount(count)} ${SKIPS[skip as Skip]}`)
  return parts.length > 0 ? `Skipped: ${parts.join('; ')}.` : ''
}

export function objectsInWords({ baselines, meanObjects }: Baselines): string {
  if (meanObjects === null) return 'There is no labelled sample.'
  return baselines.some(({ name }) => name !== 'mean')
    ? `A sample's image has ${roughly(meanObjects)} labelled objects on average. Objects that no expression names are not among them.`
    : 'Most images have one labelled object, so there is none to choose among.'
}

export function steadyInWords({ probes, samples, accuracy, interval, sourceAccuracy }: SteadyAccuracy): string {
  const spread = interval ? ` (95%: ${range(interval)})` : ''
  return `${formatPercent(accuracy)} of ${plural(samples, 'sample')}${spread} stay right under ${LIST.format(probes)}, where ${formatPercent(sourceAccuracy)} were right before.`
}

export function forecastInWords({ drawn, pool, probes, estimate, paraphrasing, limits }: ProbeForecast): string[] {
  const sum = (count: 'samples' | 'skipped'): number => probes.reduce((all, probe) => all + probe[count], 0)
  const caps = limits && capsInWords(limits)
  return [
    `${plural(probes.length, 'probe')} on ${drawn < pool ? `${formatCount(drawn)} of` : 'all'} ${plural(pool, 'sample')}: ${plural(sum('samples'), 'changed sample')}, and ${formatCount(sum('skipped'))} skipped as unfair.`,
    estimate?.samples === 0 && 'All are answered already.',
    !!estimate?.samples &&
      `${formatCount(estimate.samples)} to answer: ${estimateInWords(estimate)}. ${reuseInWords(estimate.reused, { isExpected: true })}`.trim(),
    paraphrasing && `${paraphrasing.model} first writes the paraphrases: ${estimateInWords(paraphrasing)}.`,
    caps &&
      !!estimate?.samples &&
      `The probes pause when together they reach ${caps}${paraphrasing ? ', and so do the paraphrases' : ''}.`,
  ].filter((line) => typeof line === 'string')
}
