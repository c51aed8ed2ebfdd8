import type { Attempt } from '../attempt.ts'
import { checkFinalists } from '../stages/check.ts'
import { conceptsFromWords } from '../stages/concepts.ts'
import { findCandidates } from '../stages/detect.ts'
import { rankCandidates } from '../stages/rank.ts'
import { bestFirst, finalistsOf, totalOf } from '../stages/weigh.ts'
import { type Candidate, type Stage, TERMS } from '../trace.ts'

export async function groundByEvidence(
  attempt: Attempt,
  enter: (stage: Stage) => void,
  concepts?: string[],
): Promise<void> {
  const { config, query, trace } = attempt
  trace.concepts = concepts ?? conceptsFromWords(query)
  if (trace.concepts.length === 0) return

  enter('detect')
  const { threshold, fallbackThreshold } = config.detector
  await findCandidates(attempt, trace.concepts, threshold)
  if (trace.candidates.length === 0 && fallbackThreshold < threshold) {
    trace.notes.push({
      stage: 'detect',
      text: `No candidate at ${threshold}, so the threshold was lowered to ${fallbackThreshold}.`,
    })
    await findCandidates(attempt, trace.concepts, fallbackThreshold)
  }
  if (trace.candidates.length === 0) return

  enter('rank')
  await rankCandidates(attempt)
  const ranked = bestFirst(trace.candidates)
  const finalists = finalistsOf(attempt)
  for (const candidate of trace.candidates) candidate.primary = finalists.includes(candidate)
  for (const { detection, primary } of trace.candidates) {
    Object.assign(trace.detections[detection] ?? {}, { fate: primary ? 'primary' : 'other' })
  }

  enter('check')
  await checkFinalists(attempt, finalists)
  const [winner, runnerUp] = bestFirst(finalists) as [Candidate, Candidate?]
  const explanation = explain(winner, runnerUp ?? ranked[1])
  trace.selection = { outcome: 'chosen', chosen: [winner.number], steps: [], explanation }
}

function explain(winner: Candidate, runnerUp: Candidate | undefined): string {
  if (!runnerUp) return `Candidate ${winner.number} is the only one.`
  const [strongest] = (winner.terms ?? [])
    .map(({ name, value, weight }, index) => ({ name, gain: weight * (value - (runnerUp.terms?.[index]?.value ?? 0)) }))
    .sort((a, b) => b.gain - a.gain)
  const lead = (totalOf(winner) - totalOf(runnerUp)).toFixed(2)
  return `Candidate ${winner.number} leads candidate ${runnerUp.number} by ${lead}, and gains most from ${TERMS[strongest?.name ?? 'query']}.`
}
