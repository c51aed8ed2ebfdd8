import { type Command, InvalidArgumentError } from 'commander'
import type { Estimate } from '../contract/runs.ts'
import {
  DEFAULT_DIFFERENCE,
  neededSentence,
  POWER_ASSUMPTION,
  samplesNeeded,
  visibleSentence,
} from '../core/comparison/sample-size.ts'
import { estimateInWords, reuseInWords } from '../core/cost/estimate-text.ts'
import { formatCount, plural } from '../core/format.ts'

export interface DifferenceOption {
  /** As a share. */
  difference?: number
}

function parsePoints(text: string): number {
  if (Number(text) >= 0.01 && Number(text) <= 100) return Number(text) / 100
  throw new InvalidArgumentError('Expected accuracy points from 0.01 to 100, such as 2.')
}

export function withDifferenceOption(command: Command): Command {
  return command.option('--difference <points>', 'say how many samples it takes to see this (default: 2)', parsePoints)
}

/** What a run or an experiment will cost, and what a subset would still show. */
export function forecastOf(
  estimate: Estimate,
  { difference, estimate: isAsked }: DifferenceOption & { estimate?: boolean },
): { json: object; text: string } {
  const { samples, trial, cost } = estimate
  const wanted = difference ?? DEFAULT_DIFFERENCE
  const part = ({ drawn, of }: { drawn: number; of: number }): string => `${formatCount(drawn)} of ${formatCount(of)}`
  const advice = trial
    ? [
        `A trial: ${part(trial.filtered)} filtered samples, and ${part(trial.control)} others as a control. --limit N and --control N set their sizes.`,
      ]
    : [
        `${visibleSentence(samples)} ${neededSentence(wanted)} ${POWER_ASSUMPTION}`,
        `For a random subset, add --limit N --seed 1.${isAsked ? '' : ' Ctrl-C pauses, and no finished call is paid for twice.'}`,
      ]
  const lines = [
    `${plural(samples, 'sample')}: ${estimateInWords(estimate)}. ${reuseInWords(estimate.reused, { isExpected: true })}`.trim(),
    ...(isAsked || trial || difference || cost !== 0 ? advice : []),
  ]
  return { json: { samplesNeeded: { difference: wanted, samples: samplesNeeded(wanted) } }, text: lines.join('\n') }
}
