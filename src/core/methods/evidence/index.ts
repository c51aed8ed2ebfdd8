import type { Attempt } from '../../agent/attempt.ts'
import type { Course, Method } from '../../agent/method.ts'
import { checkFinalists } from '../../agent/stages/check.ts'
import { conceptsFromWords } from '../../agent/stages/concepts.ts'
import { DETECTION_STEPS, findCandidates } from '../../agent/stages/detect.ts'
import { rankCandidates } from '../../agent/stages/rank.ts'
import { bestFirst, finalistsOf, planWeighing, totalOf } from '../../agent/stages/weigh.ts'
import { type Candidate, TERMS } from '../../agent/trace.ts'

export const evidence: Method = {
  name: 'evidence',
  title: 'Evidence method',
  summary: 'Scores candidates with the embedded models. No server needed.',
  stages: ['concepts', 'detect', 'filter', 'rank', 'check', 'select'],
  chooser: 'evidence',
  options: [],
  plan: (config) => [{ stage: 'concepts' }, ...DETECTION_STEPS, ...planWeighing(config), { stage: 'select' }],
  ground: groundByEvidence,
}

async function groundByEvidence(attempt: Attempt, { enter, given }: Course): Promise<void> {
  const { config, query, trace } = attempt
  trace.concepts = given.concepts ?? conceptsFromWords(query)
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
