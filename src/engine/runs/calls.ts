import type { Config } from '../../core/config/config.ts'
import { type ChatRole, DEFAULT_DETECTOR, EMBEDDED_CHAT_MODEL, MATCHER, SEGMENTER } from '../../core/config/settings.ts'
import { type Box, iou, toXyxy } from '../../core/geometry/box.ts'
import { addressOf } from '../../core/geometry/image-address.ts'
import { methodOf } from '../../core/methods/index.ts'
import {
  type AgentReply,
  CHAT_IMAGE_SIDE,
  type ChatReply,
  type ChatRequest,
  type Detection,
  type ImageView,
  type Look,
  type Spending,
  type TokenCounts,
} from '../../core/pipeline/ports.ts'
import type { Call } from '../../core/pipeline/trace.ts'
import type { ChatCaller } from '../models/servers/remote.ts'
import type { Effort, Image, ModelChoice, SegmentResult } from '../models/vision/calls.ts'
import type { ImageFacts } from '../models/vision/images.ts'
import { identityOf } from '../models/weights/catalogue.ts'
import { WorkerCrashError } from '../workers/worker-process.ts'
import type { PlannedCall } from './replies.ts'
import type { Services } from './services.ts'
import type { Session } from './session.ts'

export interface InspectedImage extends ImageFacts {
  path: string
  /** The detector and the matcher are to see it turned left to right. */
  isMirrored?: true
}

function seenOf({ path, hash, isMirrored }: InspectedImage): Image {
  return isMirrored ? { path: addressOf(path, { kind: 'mirror' }), hash: `${hash} mirrored` } : { path, hash }
}

const NO_TOKENS: TokenCounts = { promptTokens: null, completionTokens: null }
const WORKER_RESTARTS = 2

/** Dense detectors put thousands of boxes over a low threshold. */
const MAX_DETECTIONS = 1000

export function chatModelOf({ precision, device }: Config): ModelChoice {
  return { id: EMBEDDED_CHAT_MODEL, precision, device }
}

export function matcherOf({ precision, device }: Config): ModelChoice {
  return { id: MATCHER, precision, device }
}

/** Only the default detector runs on our own graphs, and so has 8-bit ones. */
export function detectorOf(config: Config): ModelChoice {
  const { detector, precision, device } = config
  const { model: id, path, rewrite } = detector
  const takesPrecision = id === DEFAULT_DETECTOR && !path && methodOf(config).detectsAtPrecision
  return { id, path, rewrite, device, ...(takesPrecision && { precision }) }
}

/** A call reads the file again, and is stored under the hash from before. It must fail unless both were of one image. */
export async function isReplaced({ images }: Services, { path, hash }: InspectedImage): Promise<boolean> {
  return (await restarting(() => images.inspect(path)).catch(() => null))?.hash !== hash
}

function replaced({ path }: InspectedImage): Error {
  return new Error(`The image ${path} was replaced while it was in use.`)
}

async function dataUrl(
  { services }: Session,
  image: InspectedImage,
  view: ImageView,
  maxSide?: number,
): Promise<string> {
  const jpeg = await restarting(() => services.images.render(seenOf(image).path, view, maxSide))
  if (await isReplaced(services, image)) throw replaced(image)
  return `data:image/jpeg;base64,${Buffer.from(jpeg).toString('base64')}`
}

function callerOf({ stop, countsImages, tillOf }: Session, role: Call['role']): ChatCaller {
  return { stop, countsImages, till: tillOf?.(role) }
}

export async function restarting<Value>(work: () => Promise<Value>): Promise<Value> {
  for (let restarts = 0; ; restarts++) {
    try {
      return await work()
    } catch (error) {
      if (!(error instanceof WorkerCrashError) || restarts === WORKER_RESTARTS) throw error
    }
  }
}

/** The worker serves one call at a time; waiting here and not there lets a pause drop the rest. */
async function embedded<Result extends Effort>(
  { services, stop }: Session,
  image: InspectedImage,
  model: string,
  work: () => Promise<Result>,
): Promise<Omit<Result, 'graphRuns'> & Omit<Spending, 'cached'>> {
  const { graphRuns, ...result } = await services.visionQueue.add(() =>
    restarting(async () => {
      stop.paused.throwIfAborted()
      const done = await work()
      if (!(await isReplaced(services, image))) return done
      // The worker keeps its encodings of an image by the hash.
      services.vision.stop()
      throw replaced(image)
    }),
  )
  return { ...NO_TOKENS, model, ...result }
}

export function planChat(
  session: Session,
  image: InspectedImage,
  name: ChatRole,
  request: ChatRequest,
): PlannedCall<ChatReply> {
  const { services, config, weights } = session
  const { baseUrl, model, identity, parameters } = config[name]
  const seen = request.view && image.hash
  if (!baseUrl) {
    const call = { model: chatModelOf(config), image, request }
    const make = async (): Promise<Omit<ChatReply, 'cached'>> => {
      const { truncated, notes, ...reply } = await embedded(session, image, model, () => services.vision.chat(call))
      return {
        ...reply,
        thinking: null,
        notes: truncated ? [...notes, `The reply reached its cap of ${request.maxTokens} tokens.`] : notes,
      }
    }
    return { content: { model: identityOf(call.model), request, image: seen }, make }
  }
  const make = async (): Promise<Omit<ChatReply, 'cached'>> => {
    await weights.check(name)
    const views = [request.withClean && ({ kind: 'whole' } as const), request.view].filter((view) => view !== undefined)
    const urls = await Promise.all(views.map((view) => dataUrl(session, image, view, CHAT_IMAGE_SIDE)))
    const said = await services.remote.chat({ ...config[name], baseUrl }, request, urls, callerOf(session, name))
    const reply = { ...said, weights: (await weights.listed(name)) ?? undefined }
    weights.admit(name, reply)
    return reply
  }
  return {
    content: { server: identity ?? baseUrl, model, parameters, request, image: seen },
    isServed: true,
    make,
    async admit(stored) {
      weights.admit(name, stored)
      await weights.check(name)
    },
  }
}

export function planMatch(
  session: Session,
  image: InspectedImage,
  phrases: string[],
  boxes: Box[],
  look?: Look,
): PlannedCall<Spending & { logits: number[][] }> {
  const call = { model: matcherOf(session.config), image: seenOf(image), phrases, boxes, look }
  return {
    content: { model: identityOf(call.model), phrases, boxes, image: seenOf(image).hash, look },
    make: () => embedded(session, image, call.model.id, () => session.services.vision.match(call)),
  }
}

export function planSegment(session: Session, image: InspectedImage, box: Box): PlannedCall<Spending & SegmentResult> {
  const call = { model: { id: SEGMENTER, device: session.config.device }, image, box }
  return {
    content: { model: identityOf(SEGMENTER), box, image: image.hash },
    make: () => embedded(session, image, SEGMENTER, () => session.services.vision.segment(call)),
  }
}

export function planAgent(session: Session, image: InspectedImage, query: string): PlannedCall<AgentReply> {
  const { url, identity, ...limits } = session.config.agent
  const model = identity ?? (url as string)
  const make = async (): Promise<Omit<AgentReply, 'cached'>> => {
    const sent = await dataUrl(session, image, { kind: 'whole' })
    const request = { image: sent, query, width: image.width, height: image.height }
    return {
      ...(await session.services.remote.askAgent(url as string, request, limits, callerOf(session, 'agent'))),
      model,
    }
  }
  return { content: { agent: model, query, image: image.hash, repeat: session.config.repeat }, isServed: true, make }
}

type Detected = Spending & { detections: Detection[] }

function partOf(image: InspectedImage, region: Box | undefined): Image {
  const { path, hash } = seenOf(image)
  return region ? { path, hash: `${hash} ${toXyxy(region)}`, region } : { path, hash }
}

function withBestBoxes<Found extends Pick<Detected, 'detections' | 'notes'>>(found: Found): Found {
  if (found.detections.length <= MAX_DETECTIONS) return found
  const detections = found.detections.toSorted((a, b) => b.score - a.score).slice(0, MAX_DETECTIONS)
  return { ...found, detections, notes: [...found.notes, `Only the best ${MAX_DETECTIONS} boxes were kept.`] }
}

function planRemoteDetect(
  session: Session,
  image: InspectedImage,
  url: string,
  concepts: string[],
  within: Box | undefined,
): PlannedCall<Detected> {
  const { detector } = session.config
  const make = async (): Promise<Omit<Detected, 'cached'>> => {
    const sent = await dataUrl(session, image, within ? { kind: 'crop', box: within } : { kind: 'whole' })
    const size = within ? { width: within.x2 - within.x1, height: within.y2 - within.y1 } : image
    const found = await session.services.remote.detect(
      url,
      { image: sent, size, concepts },
      detector,
      callerOf(session, 'detector'),
    )
    return { ...NO_TOKENS, ...withBestBoxes(found), model: detector.identity ?? url }
  }
  return {
    content: { server: detector.identity ?? url, concepts, image: seenOf(image).hash, within },
    isServed: true,
    make,
  }
}

export function planDetect(
  session: Session,
  image: InspectedImage,
  concepts: string[],
  minScore: number,
  within?: Box,
): PlannedCall<Detected> {
  const { detector } = session.config
  const { model, url, template } = detector
  if (url) return planRemoteDetect(session, image, url, concepts, within)
  const call = { model: detectorOf(session.config), image: partOf(image, within), concepts, template, minScore }
  return {
    content: { model: identityOf(call.model), concepts, template, minScore, image: seenOf(image).hash, within },
    make: async () => withBestBoxes(await embedded(session, image, model, () => session.services.vision.detect(call))),
  }
}

/** What a box counts for when a detector over HTTP, which sends only its best boxes, has none on it. */
const UNSEEN_SCORE = 0.001

export function planScoreBoxes(
  session: Session,
  image: InspectedImage,
  phrases: string[],
  boxes: Box[],
  minOverlap: number,
  within?: Box,
): PlannedCall<Spending & { logits: number[][] }> {
  const { detector } = session.config
  const { model, url } = detector
  if (!url) {
    const call = { model: detectorOf(session.config), image: partOf(image, within), phrases, boxes, minOverlap }
    return {
      content: { model: identityOf(call.model), phrases, boxes, minOverlap, image: seenOf(image).hash, within },
      make: () => embedded(session, image, model, () => session.services.vision.scoreBoxes(call)),
    }
  }
  const detect = planRemoteDetect(session, image, url, phrases, within)
  const make = async (): Promise<Omit<Spending, 'cached'> & { logits: number[][] }> => {
    const { detections, ...spending } = await detect.make()
    const logit = (phrase: string, box: Box): number => {
      const scores = detections
        .filter((found) => found.concept === phrase && iou(found.box, box) > minOverlap)
        .map(({ score }) => score)
      const score = Math.min(1 - UNSEEN_SCORE, Math.max(UNSEEN_SCORE, ...scores))
      return Math.log(score / (1 - score))
    }
    return { ...spending, logits: phrases.map((phrase) => boxes.map((box) => logit(phrase, box))) }
  }
  return { content: { detect: detect.content, boxes, minOverlap }, isServed: true, make }
}
