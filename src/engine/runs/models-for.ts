import { addAbortListener } from 'node:events'
import type { Config } from '../../core/config/config.ts'
import { type ChatRole, SEGMENTER, type Settings } from '../../core/config/settings.ts'
import { planOf } from '../../core/methods/plan.ts'
import type { ChatModel, Models, Spending } from '../../core/pipeline/ports.ts'
import type { Call } from '../../core/pipeline/trace.ts'
import { configFrom, type Setup } from '../../core/runs/layers.ts'
import type { JobControl } from '../jobs/jobs.ts'
import type { ServerRole } from '../models/servers/parameters.ts'
import type { ModelChoice } from '../models/vision/calls.ts'
import {
  chatModelOf,
  detectorOf,
  type InspectedImage,
  matcherOf,
  planAgent,
  planChat,
  planDetect,
  planMatch,
  planScoreBoxes,
  planSegment,
  restarting,
} from './calls.ts'
import type { Answered, PlannedCall } from './replies.ts'
import type { Services } from './services.ts'
import type { Session } from './session.ts'

function embeddedModelsOf(config: Config): ModelChoice[] {
  const { models, roles, servedRoles } = planOf(config)
  return [
    ...(models.includes('detector') && !config.detector.url ? [detectorOf(config)] : []),
    ...(models.includes('matcher') ? [matcherOf(config)] : []),
    ...(roles.length > servedRoles.length ? [chatModelOf(config)] : []),
    ...(models.includes('segmenter') ? [{ id: SEGMENTER, device: config.device }] : []),
  ]
}

function serverRoles(config: Config): ServerRole[] {
  return planOf(config).servedRoles.map((role) => config[role] as ServerRole)
}

/** Throws now what would otherwise fail every sample. */
export function checkBeforeRunning(services: Services, config: Config): void {
  for (const role of serverRoles(config)) services.keys.check(role)
}

export async function prepareModels(services: Services, config: Config, { report, signal }: JobControl): Promise<void> {
  for (const role of serverRoles(config)) await unlessAborted(services.keys.keyFor(role), signal)
  const { vision, weights } = services
  const needed = embeddedModelsOf(config)
  // A named device that cannot run is refused before any download, and one that errs before any sample.
  const isNamed = config.device !== 'auto' && needed.length > 0
  if (isNamed) await vision.provider(config.device)
  for (const model of needed) await weights.ensure(model, report, signal)
  for (const model of isNamed ? needed : []) await unlessAborted(vision.admit(model), signal)
}

/** Where `auto` finds a GPU for a model that has 8-bit graphs, the precision that was left open becomes the one that is fast there. */
export async function withFastestPrecision({ vision }: Pick<Services, 'vision'>, setup: Setup): Promise<Setup> {
  const inFull = configFrom({ base: setup.settings, patches: [{ precision: 'fp32' }] })
  const model = embeddedModelsOf(inFull.config).find(({ precision }) => precision)
  if (!model || !leavesPrecisionOpen(setup.settings)) return setup
  return (await vision.admit(model)).provider === 'cpu' ? setup : inFull
}

export function leavesPrecisionOpen({ device, precision }: Settings): boolean {
  return device === 'auto' && precision === undefined
}

/** For work that cannot be stopped, and need not be waited for. */
export function unlessAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(signal.reason))
    work.then(resolve, reject).finally(() => listener[Symbol.dispose]())
  })
}

export function inspectImage(services: Services, path: string): Promise<InspectedImage> {
  return restarting(async () => ({ ...(await services.images.inspect(path)), path }))
}

/** A method's ports for one image, each call passing through the cache. */
export function modelsFor(session: Session, inspect: () => Promise<InspectedImage>): Models {
  let inspected: Promise<InspectedImage> | undefined
  const image = (): Promise<InspectedImage> => (inspected ??= inspect())

  async function call<Reply extends Spending>(
    role: Call['role'],
    plan: (image: InspectedImage) => PlannedCall<Reply>,
  ): Promise<Reply> {
    const planned = plan(await image())
    session.stop.paused.throwIfAborted()
    const answered = (await session.replies.once(planned)) as Answered<Reply>
    if (answered.reply.cached) await planned.admit?.(answered.reply)
    await session.meter?.(role, answered, planned.isServed ?? false)
    return answered.reply
  }
  const chat =
    (role: ChatRole): ChatModel =>
    (request) =>
      call(role, (image) => planChat(session, image, role, request))

  return {
    imageSize: () => image().then(({ width, height }) => ({ width, height })),
    picture: () => image().then(({ picture }) => picture),
    mirrored: () => modelsFor(session, async () => ({ ...(await image()), isMirrored: true })),
    detect: (...asked) => call('detector', (image) => planDetect(session, image, ...asked)),
    scoreBoxes: (...asked) => call('detector', (image) => planScoreBoxes(session, image, ...asked)),
    match: (...asked) => call('matcher', (image) => planMatch(session, image, ...asked)),
    segment: (box) => call('segmenter', (image) => planSegment(session, image, box)),
    agent: (query) => call('agent', (image) => planAgent(session, image, query)),
    captioner: chat('captioner'),
    reasoner: chat('reasoner'),
    selector: chat('selector'),
  }
}
