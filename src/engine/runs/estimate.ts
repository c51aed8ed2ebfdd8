import type { Estimate, RunRequest } from '../../contract/runs.ts'
import type { ChatRole } from '../../core/config/settings.ts'
import { billOf, sumTallies, tallyOf, type Usage } from '../../core/cost/usage.ts'
import { contentWords } from '../../core/language/words.ts'
import { ground } from '../../core/methods/ground.ts'
import { hasCandidates } from '../../core/methods/traits.ts'
import type { ChatModel, ChatRequest, Models, Spending } from '../../core/pipeline/ports.ts'
import type { Call } from '../../core/pipeline/trace.ts'
import { seededSubset } from '../../core/random.ts'
import { addressesOf } from '../../core/runs/record.ts'
import { oracleFor } from '../../core/scoring/score.ts'
import { stopAtOnce } from '../models/servers/server-queue.ts'
import { CHARACTERS_PER_TOKEN, promptTokensOf } from '../models/servers/token-counts.ts'
import { type ReplySource, reuseByRun } from '../store/reply-sources.ts'
import { groupByImage, loadSample, type Sample } from '../store/samples.ts'
import { underLabels } from '../store/under-labels.ts'
import { callKey } from './call-cache.ts'
import {
  type InspectedImage,
  planAgent,
  planChat,
  planDetect,
  planMatch,
  planScoreBoxes,
  planSegment,
} from './calls.ts'
import { planRun, type RunPlan } from './create-run.ts'
import type { PlannedCall } from './replies.ts'
import { SampleImages } from './sample-images.ts'
import type { Services } from './services.ts'
import { openSession, type Session } from './session.ts'

const REHEARSED_IMAGES = 12

/** What stands in for a reply that the cache lacks. Thinking is not counted. */
export const ASSUMED = {
  candidates: 7,
  proseTokens: 120,
  answerTokens: 200,
  listTokens: 12,
  embeddedImageTokens: 64,
}

/**
 * Rehearses the run on all expressions of a few images, and scales up. Stored calls answer for free; any other call
 * is counted and answered by a stand-in of typical size. So the figure follows the config without a formula for each option.
 */
export async function estimateRun(services: Services, request: RunRequest): Promise<Estimate> {
  const { db } = services
  const { sampleIds, trial, ...plan } = planRun(db, request)
  const rehearsed = someImages(groupByImage(db, sampleIds)).map((id) => loadSample(underLabels(db, plan.labels), id))
  const parts = trial && {
    filtered: { drawn: sampleIds.length - trial.control, of: trial.filtered.length },
    control: { drawn: trial.control, of: trial.rest.length },
  }
  return { ...(await estimateFrom(services, plan, rehearsed, sampleIds.length)), ...(parts && { trial: parts }) }
}

/** The samples to rehearse, from groups that each share an image. */
export function someImages<Item>(byImage: readonly Item[][]): Item[] {
  return seededSubset(byImage, REHEARSED_IMAGES, 0).flat()
}

/** For `samples` in all, of which `rehearsed` are a part. They need not be stored. */
export async function estimateFrom(
  services: Services,
  { config, record, sources }: Pick<RunPlan, 'config' | 'record' | 'sources'>,
  rehearsed: readonly Sample[],
  samples: number,
): Promise<Estimate> {
  const rehearsal = new Rehearsal(openSession(services, config, stopAtOnce(), { sources }))
  const images = new SampleImages(services)
  for (const sample of rehearsed) {
    const image = await images.of(sample).catch(() => null)
    if (!image) continue
    const oracle = sample.truth ? oracleFor(sample.truth) : undefined
    await ground({ query: sample.expression, config, models: rehearsal.modelsFor(image, sample.expression), oracle })
  }
  const scaled = (value: number): number => Math.round((value * samples) / rehearsed.length)
  const usage = Object.entries(rehearsal.usage).map(([role, { calls, promptTokens, completionTokens }]) => [
    role,
    { calls: scaled(calls), promptTokens: scaled(promptTokens), completionTokens: scaled(completionTokens) },
  ])
  const reused = reuseByRun(sources.map((source) => ({ ...source, calls: scaled(rehearsal.reused.get(source) ?? 0) })))
  return {
    samples,
    ...billOf(Object.fromEntries(usage), record),
    reused: addressesOf(record).length > 0 ? reused : null,
  }
}

/** An upper bound where the runs share calls that are not stored yet: each was estimated by itself. */
export function sumEstimates(estimates: readonly Estimate[], samples: number): Estimate {
  const roles = new Set(estimates.flatMap(({ byRole }) => Object.keys(byRole) as (keyof Estimate['byRole'])[]))
  return {
    samples,
    ...sumTallies(estimates),
    reused: estimates.some(({ reused }) => reused)
      ? reuseByRun(estimates.flatMap(({ reused }) => reused ?? []).map(({ run, calls }) => ({ name: run, calls })))
      : null,
    cost: estimates.reduce<number | null>((sum, { cost }) => (sum === null || cost === null ? null : sum + cost), 0),
    byRole: Object.fromEntries(
      [...roles].map((role) => [role, sumTallies(estimates.map(({ byRole }) => byRole[role]))]),
    ),
  }
}

export class Rehearsal {
  readonly usage: Usage
  readonly reused = new Map<ReplySource, number>()
  readonly #session: Session
  readonly #counted = new Set<string>()

  /** It adds to `usage`. */
  constructor(session: Session, usage: Usage = {}) {
    this.usage = usage
    this.#session = session
  }

  modelsFor(image: InspectedImage, query: string): Models {
    const session = this.#session
    const { width, height } = image
    const strips = Array.from({ length: ASSUMED.candidates }, (_, index) => ({
      x1: (width * index) / ASSUMED.candidates,
      y1: 0,
      x2: (width * (index + 1)) / ASSUMED.candidates,
      y2: height,
    }))
    const chat =
      (role: ChatRole): ChatModel =>
      async (request) =>
        this.#answer(role, planChat(session, image, role, request), this.#standInReply(role, request, query, image))
    return {
      imageSize: async () => ({ width, height }),
      picture: async () => image.picture,
      mirrored: () => this.modelsFor({ ...image, isMirrored: true }, query),
      detect: async (...asked) =>
        this.#answer('detector', planDetect(session, image, ...asked), {
          detections: strips.map((box) => ({ box, score: 1, concept: asked[0][0] as string })),
        }),
      scoreBoxes: async (...asked) =>
        this.#answer('detector', planScoreBoxes(session, image, ...asked), { logits: [] }),
      match: async (...asked) => this.#answer('matcher', planMatch(session, image, ...asked), { logits: [] }),
      segment: async (box) =>
        this.#answer('segmenter', planSegment(session, image, box), { mask: { size: [height, width], counts: '' } }),
      agent: async (asked) => this.#answer('agent', planAgent(session, image, asked), { boxes: null, text: '' }),
      captioner: chat('captioner'),
      reasoner: chat('reasoner'),
      selector: chat('selector'),
    }
  }

  #standInReply(
    role: ChatRole,
    request: ChatRequest,
    query: string,
    image: InspectedImage,
  ): { text: string; thinking: null } & Partial<Spending> {
    const { config } = this.#session
    const isMarks = request.view?.kind === 'tagged'
    const isProse = request.view
      ? hasCandidates(config) && !isMarks
      : role === 'reasoner' && !request.prompt.includes(query)
    const typical = isProse
      ? ASSUMED.proseTokens
      : role === 'selector' || isMarks
        ? ASSUMED.answerTokens
        : ASSUMED.listTokens
    const completionTokens = Math.min(typical, request.maxTokens)
    return {
      text: isProse
        ? callKey([request, image.hash]).padEnd(completionTokens * CHARACTERS_PER_TOKEN, '.')
        : (contentWords(query)[0] ?? 'person'),
      thinking: null,
      promptTokens: promptTokensOf(request, config[role].baseUrl ? undefined : ASSUMED.embeddedImageTokens),
      completionTokens,
    }
  }

  #answer<Reply extends Spending>(
    role: Call['role'],
    call: PlannedCall<Reply>,
    standIn: Omit<Reply, keyof Spending> & Partial<Spending>,
  ): Reply {
    const key = callKey(call.content)
    const stored = this.#session.replies.stored(call, key)
    if (stored?.source) this.reused.set(stored.source, (this.reused.get(stored.source) ?? 0) + 1)
    if (stored) return stored.reply as Reply
    const blank: Spending = {
      model: '',
      promptTokens: null,
      completionTokens: null,
      durationMs: 0,
      cached: false,
      notes: [],
    }
    const reply = { ...blank, ...standIn } as Reply
    if (!this.#counted.has(key)) this.usage[role] = sumTallies([this.usage[role], tallyOf(reply)])
    this.#counted.add(key)
    return reply
  }
}
