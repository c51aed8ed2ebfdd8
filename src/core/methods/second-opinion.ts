import type { Config } from '../config/config.ts'
import { formatPercent } from '../format.ts'
import { answerOverlap, type Box } from '../geometry/box.ts'
import type { Attempt } from '../pipeline/attempt.ts'
import { amongLookalikes, findLookalikes, isOfKind } from '../pipeline/stages/ambiguity.ts'
import { type Chooser, confidenceInChoice, NOT_FOUND, type Rated, supportFor } from '../pipeline/stages/confidence.ts'
import { proposeFromWords } from '../pipeline/stages/propose.ts'
import { rank } from '../pipeline/stages/rank.ts'
import { bestFirst } from '../pipeline/stages/weigh.ts'
import { type Candidate, emptyTrace, type Rival } from '../pipeline/trace.ts'
import { planOf } from './plan.ts'
import { resolveConfig } from './resolve-config.ts'
import { parseSettings } from './schema.ts'
import { hasCandidates } from './traits.ts'

/** The confidence was calibrated on the boxes of served models whose accuracy was known, and never with the paper's method. */
function calibratedAccuracy(config: Config): number | undefined {
  const { roles, servedRoles, stages } = planOf(config)
  return roles.length === servedRoles.length && !stages.includes('describe') ? config.confidence.accuracy : undefined
}

/** Without an accuracy, the ranking alone decides. */
const EVEN_ODDS = 0.5

function chooserIn(config: Config): Chooser {
  const { inviteRejection, generalised } = config.select
  const mayRefuse = hasCandidates(config) && (inviteRejection || generalised)
  return {
    accuracy: config.confidence.accuracy ?? EVEN_ODDS,
    absence: config.filter.benchmark ? 'never' : mayRefuse ? 'may-refuse' : 'answers',
  }
}

/** With the settings that the confidence was calibrated on, whatever the method's own. Only the calls join the trace. */
async function rankApart(attempt: Attempt, answer: Box): Promise<{ ranked: Candidate[]; lookalikes: Rival[] }> {
  const { benchmark } = attempt.config.filter
  const config = resolveConfig(parseSettings({ filter: { benchmark } }))
  const apart = { ...attempt, config, trace: emptyTrace(config.method, attempt.query) }
  if (await proposeFromWords(apart, { enter() {}, given: {}, oracle: undefined })) await rank(apart)
  const ranked = bestFirst(apart.trace.candidates)
  // An answer that is no such thing is plain wrong, however many there are.
  const own = ranked.find((one) => answerOverlap(answer, one.box) > 0.5 && isOfKind(one, ranked[0] as Candidate))
  const lookalikes = own ? await findLookalikes(apart, own) : []
  attempt.trace.calls.push(...apart.trace.calls.map((call) => ({ ...call, stage: 'confidence' as const })))
  return { ranked, lookalikes }
}

async function confidenceInBox(attempt: Attempt, box: Box): Promise<Rated> {
  const { ranked, lookalikes } = await rankApart(attempt, box)
  const support = supportFor(box, ranked)
  const accuracy = calibratedAccuracy(attempt.config)
  const text =
    accuracy === undefined
      ? `The evidence method's own ranking ${support > EVEN_ODDS ? 'favours this answer' : 'does not favour this answer'}. No chance is given, since none is calibrated for this model.`
      : `By itself, the evidence method's ranking gives this answer ${formatPercent(support, 0)}. The model is right ${formatPercent(accuracy, 0)} of the time in general, by confidence.accuracy.`
  attempt.trace.notes.push({ stage: 'confidence', text })
  const rated = confidenceInChoice(support, ranked, chooserIn(attempt.config))
  if (accuracy === undefined && rated.reading !== 'not-found') rated.reading = support > EVEN_ODDS ? 'sure' : 'unsure'
  return amongLookalikes(rated, lookalikes)
}

/** Gives a model's answer a confidence, and never changes the answer. An agent's own score stays its score. */
export async function addSecondOpinion(attempt: Attempt): Promise<void> {
  const { trace } = attempt
  const [box, ...more] = trace.prediction
  const foundNothing = !trace.selection || trace.selection.outcome === 'rejected'
  if (more.length > 0 || !(box || foundNothing)) return
  const rated = box ? await confidenceInBox(attempt, box) : NOT_FOUND
  trace.confidence = box && calibratedAccuracy(attempt.config) === undefined ? { ...rated, value: null } : rated
  if (!attempt.config.agent.url) trace.score = rated.value
}
