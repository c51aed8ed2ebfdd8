import PQueue from 'p-queue'
import type { ProbeRequest } from '../../../contract/probes.ts'
import { amountOf, type Bill, billOf, sumTallies, tallyOf, type Usage, withTally } from '../../../core/cost/usage.ts'
import { InputError } from '../../../core/errors.ts'
import { type ChatRequest, Interruption } from '../../../core/pipeline/ports.ts'
import { ownChatRole, paraphraseQuestion, readParaphrase } from '../../../core/probes/paraphrase.ts'
import { configFrom, type Setup } from '../../../core/runs/layers.ts'
import type { JobControl } from '../../jobs/jobs.ts'
import { promptTokensOf } from '../../models/servers/token-counts.ts'
import type { Database } from '../../store/database.ts'
import { saveParaphrase } from '../../store/probes.ts'
import { findRun } from '../../store/runs.ts'
import { storedServers } from '../../store/servers.ts'
import { write } from '../../store/write.ts'
import { capReached } from '../caps.ts'
import { ASSUMED } from '../estimate.ts'
import { checkBeforeRunning, prepareModels } from '../models-for.ts'
import type { Services } from '../services.ts'

const AT_ONCE = 8
/** With room for a model that thinks first. */
const REPLY_TOKENS = 2048

/** Expressions go only to a server that the run has sent them to, or that the request asks for. */
function roleFor(db: Database, { run, probes, paraphraser }: ProbeRequest): unknown {
  if (paraphraser !== undefined) return paraphraser
  const own = ownChatRole(findRun(db, run).record)
  if (own || !probes?.includes('paraphrase')) return own
  const [only, ...others] = storedServers(db).filter(({ testedModel }) => testedModel)
  return only && others.length === 0 ? { baseUrl: only.baseUrl, model: only.testedModel } : {}
}

/** The direct method is one call to one model, so its plan checks the key and the price of this one, as its captioner. */
export function paraphraserFor(db: Database, request: ProbeRequest): Setup | null {
  const captioner = request.probes?.includes('paraphrase') === false ? undefined : roleFor(db, request)
  if (captioner === undefined) return null
  if (!Object(captioner).baseUrl)
    throw new InputError('Paraphrases need a chat model on a server.', { code: 'paraphraser-needed' })
  const own = findRun(db, request.run).record?.config.limits
  const patches = [own && { limits: own }, ...(request.patches ?? [])].flatMap((patch) => {
    const { limits } = Object(patch)
    return limits ? [{ limits }] : []
  })
  return configFrom({ base: { method: 'direct', captioner }, patches, servers: storedServers(db) })
}

function requestFor({ config }: Setup, expression: string): ChatRequest {
  const { maxTokens = REPLY_TOKENS } = config.captioner
  return { prompt: paraphraseQuestion(expression), temperature: 0, maxTokens, repeat: 0, keepTruncated: true }
}

export function estimateParaphrases(setup: Setup, expressions: readonly string[]): Bill {
  const tallies = expressions.map((expression) =>
    tallyOf({ promptTokens: promptTokensOf(requestFor(setup, expression)), completionTokens: ASSUMED.listTokens }),
  )
  return billOf({ captioner: sumTallies(tallies) }, setup.record)
}

/** Each is saved as it comes, for every run that is probed with this model. */
export async function writeParaphrases(
  services: Services,
  setup: Setup,
  expressions: readonly string[],
  job: JobControl,
): Promise<void> {
  const { db, remote } = services
  const { config, record } = setup
  const role = { ...config.captioner, baseUrl: config.captioner.baseUrl as string }
  checkBeforeRunning(services, config)
  await prepareModels(services, config, job)
  const fault = new AbortController()
  const signal = AbortSignal.any([job.signal, fault.signal])
  const caller = { stop: { paused: signal, abandoned: job.abandoned, waits: job.waits }, countsImages: new Map() }
  let [spent, done]: [Usage, number] = [{}, 0]
  const report = (): void => job.report({ step: 'Paraphrases', done, total: expressions.length })
  const reword = async (expression: string): Promise<void> => {
    const reached = capReached(amountOf(spent, record), config.limits)
    if (reached) throw new Interruption(reached.message, reached.problem)
    const reply = await remote.chat(role, requestFor(setup, expression), [], caller)
    spent = withTally(spent, 'captioner', tallyOf(reply))
    await write(db, () => saveParaphrase(db, role.model, expression, readParaphrase(reply.text, expression)))
    done++
    report()
  }
  report()
  await new PQueue({ concurrency: role.concurrency ?? AT_ONCE }).addAll(
    expressions.map(
      (expression) => async () => signal.aborted || reword(expression).catch((error) => fault.abort(error)),
    ),
  )
  signal.throwIfAborted()
}
