import type { TermName } from '../../config/settings.ts'
import { type Attempt, record } from '../attempt.ts'
import type { Term } from '../trace.ts'

/** A detector box that overlaps a candidate by more than this speaks for it. */
const SAME_OBJECT = 0.6

export function term({ config }: Attempt, name: TermName, value: number): Term {
  return { name, value, weight: config.evidence.weights[name] }
}

export function probabilityOf(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds))
}

/** The logarithm of the sum of their exponentials. */
export function logSumOf(logits: number[]): number {
  return Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit), 0))
}

export function framed({ config }: Attempt, noun: string): string {
  return config.detector.template.replaceAll('{concept}', () => noun)
}

export function tableOf(logits: number[][]): string {
  return logits.map((row) => row.map((logit) => logit.toFixed(2)).join(', ')).join('\n')
}

/** The detector's logits, by phrase and then candidate. */
export async function scoreCandidates(
  attempt: Attempt,
  phrases: string[],
  candidates = attempt.trace.candidates,
): Promise<number[][]> {
  const boxes = candidates.map(({ box }) => box)
  const scored = await attempt.models.scoreBoxes(phrases, boxes, SAME_OBJECT)
  const reply = tableOf(scored.logits)
  record(attempt, { stage: 'rank', role: 'detector', prompt: phrases.join('\n'), reply, thinking: null }, scored)
  return scored.logits
}
