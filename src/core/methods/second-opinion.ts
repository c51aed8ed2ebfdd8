import type { Attempt } from '../agent/attempt.ts'
import type { Config } from '../agent/config.ts'
import { parseSettings } from '../agent/settings.ts'
import { type Chooser, confidenceInChoice, NOT_FOUND, supportFor } from '../agent/stages/confidence.ts'
import { proposeFromWords } from '../agent/stages/propose.ts'
import { rank } from '../agent/stages/weigh.ts'
import { type Candidate, type Confidence, emptyTrace } from '../agent/trace.ts'
import { formatPercent } from '../format.ts'
import type { Box } from '../geometry/box.ts'
import { hasCandidates } from './index.ts'
import { planOf } from './plan.ts'
import { resolveConfig } from './resolve-config.ts'

/** For a model whose accuracy is not given. */
const USUAL_ACCURACY = { served: 0.8, embedded: 0.2 }

function chooserIn(config: Config): Chooser {
  const role = planOf(config).roles.at(-1)
  const usual = USUAL_ACCURACY[role && !config[role].baseUrl ? 'embedded' : 'served']
  const { inviteRejection, generalised } = config.select
  const mayRefuse = hasCandidates(config) && (inviteRejection || generalised)
  return {
    accuracy: config.confidence.accuracy ?? usual,
    absence: config.filter.benchmark ? 'never' : mayRefuse ? 'may-refuse' : 'answers',
  }
}

/** With the settings that the confidence was calibrated on, whatever the method's own. Only the calls join the trace. */
async function rankApart(attempt: Attempt): Promise<Candidate[]> {
  const { benchmark } = attempt.config.filter
  const config = resolveConfig(parseSettings({ evidence: { edition: 3 }, filter: { benchmark } }))
  const apart = { ...attempt, config, trace: emptyTrace(config.method, attempt.query) }
  if (await proposeFromWords(apart, { enter() {}, given: {}, oracle: undefined }, 3)) await rank(apart)
  attempt.trace.calls.push(...apart.trace.calls.map((call) => ({ ...call, stage: 'confidence' as const })))
  return apart.trace.candidates
}

async function confidenceInBox(attempt: Attempt, box: Box): Promise<Confidence> {
  const ranked = await rankApart(attempt)
  const support = supportFor(box, ranked)
  const chooser = chooserIn(attempt.config)
  attempt.trace.notes.push({
    stage: 'confidence',
    text: `By itself, the evidence method's ranking gives this answer ${formatPercent(support, 0)}. The model is taken to be right ${formatPercent(chooser.accuracy, 0)} of the time in general; confidence.accuracy sets that.`,
  })
  return confidenceInChoice(support, ranked, chooser)
}

/** Gives a model's answer a confidence, and never changes the answer. An agent's own score stays its score. */
export async function addSecondOpinion(attempt: Attempt): Promise<void> {
  const { trace } = attempt
  const [box, ...more] = trace.prediction
  const foundNothing = !trace.selection || trace.selection.outcome === 'rejected'
  if (more.length > 0 || !(box || foundNothing)) return
  trace.confidence = box ? await confidenceInBox(attempt, box) : NOT_FOUND
  if (!attempt.config.agent.url) trace.score = trace.confidence.value
}
