import type { Config } from '../../config/config.ts'
import { EVIDENCE_WEIGHTS, hasDefaultDetector } from '../../config/settings.ts'
import type { Attempt } from '../../pipeline/attempt.ts'
import type { Course, Method } from '../../pipeline/method.ts'
import { amongLookalikes, findLookalikes } from '../../pipeline/stages/ambiguity.ts'
import { NOT_FOUND } from '../../pipeline/stages/confidence.ts'
import { makePrimary } from '../../pipeline/stages/filter.ts'
import { proposeFromWords, WORD_STEPS } from '../../pipeline/stages/propose.ts'
import { rank } from '../../pipeline/stages/rank.ts'
import { bestFirst, check, finalistsOf, planWeighing, totalOf } from '../../pipeline/stages/weigh.ts'
import { type Candidate, isFromCheck, TERMS } from '../../pipeline/trace.ts'
import { confidenceIn } from './confidence.ts'

export const evidence: Method = {
  name: 'evidence',
  revision: 5,
  title: 'Evidence method',
  summary: 'Scores candidates with the embedded models. No server needed.',
  stages: ['concepts', 'detect', 'filter', 'rank', 'check', 'select'],
  chooser: 'evidence',
  searchesWidely: true,
  detectsAtPrecision: true,
  plan: (config) => [...WORD_STEPS, ...planWeighing(config), { stage: 'select' }],
  ground: groundByEvidence,
}

async function groundByEvidence(attempt: Attempt, course: Course): Promise<void> {
  const { config, trace } = attempt
  if (!(await proposeFromWords(attempt, course))) {
    Object.assign(trace, { confidence: NOT_FOUND, score: NOT_FOUND.value })
    return
  }

  course.enter('rank')
  await rank(attempt)
  const ranked = bestFirst(trace.candidates)
  const finalists = finalistsOf(attempt)
  makePrimary(trace, finalists)

  course.enter('check')
  await check(attempt, finalists)
  const [winner, runnerUp] = bestFirst(finalists) as [Candidate, Candidate?]
  const lead = runnerUp ? totalOf(winner) - totalOf(runnerUp) : Number.POSITIVE_INFINITY
  let confidence = confidenceIn(winner, lead, trace.candidates)
  if (confidence) confidence = amongLookalikes(confidence, await findLookalikes(attempt, winner))
  if (confidence) {
    trace.confidence = isCalibrated(config) ? confidence : { ...confidence, value: null }
    trace.score = confidence.value
  }
  if (config.evidence.abstain && confidence?.reading === 'not-found') {
    const explanation = `No candidate looks like what was asked for. The nearest is candidate ${winner.number}.`
    trace.selection = { outcome: 'rejected', chosen: [], steps: [], explanation }
    return
  }
  // A rival that was not checked lacks those terms.
  const compared = runnerUp ? winner : { ...winner, terms: winner.terms?.filter((term) => !isFromCheck(term)) }
  const explanation = explain(compared, runnerUp ?? ranked[1])
  trace.selection = { outcome: 'chosen', chosen: [winner.number], steps: [], explanation }
}

/** The confidence was fitted with the default detector and weights. */
function isCalibrated(config: Config): boolean {
  const { weights } = config.evidence
  const usual = Object.entries(EVIDENCE_WEIGHTS)
  return hasDefaultDetector(config) && usual.every(([term, weight]) => Reflect.get(weights, term) === weight)
}

function explain(winner: Candidate, runnerUp: Candidate | undefined): string {
  if (!runnerUp) return `Candidate ${winner.number} is the only one.`
  const [strongest] = (winner.terms ?? [])
    .map(({ name, value, weight }, index) => ({ name, gain: weight * (value - (runnerUp.terms?.[index]?.value ?? 0)) }))
    .sort((a, b) => b.gain - a.gain)
  const lead = (totalOf(winner) - totalOf(runnerUp)).toFixed(2)
  return `Candidate ${winner.number} leads candidate ${runnerUp.number} by ${lead}, and gains most from ${TERMS[strongest?.name ?? 'query']}.`
}
