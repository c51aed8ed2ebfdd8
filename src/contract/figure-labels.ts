import { formatCount } from '../core/format.ts'
import { ruleText } from '../core/scoring/figures.ts'
import type { ScoringRule } from '../core/scoring/score.ts'
import type { Caveat, Coverage } from './analysis.ts'

/** A run's name never stands beside a figure without its caveats. */
export function labelled(name: string, caveats: readonly Caveat[]): string {
  const labels = caveats.map(({ label }) => label).join(', ')
  return labels ? `${name.trim()} (${labels})` : name.trim()
}

export function caveatNotes(runs: readonly { name: string; caveats: Caveat[] }[]): string[] {
  return runs.flatMap(({ name, caveats }) => caveats.map(({ text }) => `${name}: ${text}`))
}

export function sampleCount({ scored, fullSize, complete }: Coverage): string {
  return complete ? formatCount(scored) : `${formatCount(scored)} of ${formatCount(fullSize)}`
}

export function ruleNote(rule: ScoringRule): string {
  return `A sample is one expression, correct at ${ruleText(rule)}. Rejections, unreadable replies and errors count as wrong.`
}
