import { isDeepStrictEqual } from 'node:util'
import { LRUCache } from 'lru-cache'
import PQueue from 'p-queue'
import type { MadeMask } from '../../contract/annotate.ts'
import type { MaskRequest } from '../../contract/masks.ts'
import { SEGMENTER } from '../../core/config/settings.ts'
import { InputError } from '../../core/errors.ts'
import { type Box, holdsPoint, iou } from '../../core/geometry/box.ts'
import { encodeRegion, regionOf, requireFit } from '../../core/geometry/mask.ts'
import { areaOf, intersection, type Region, regionOfBox, unionOf } from '../../core/geometry/region.ts'
import { withoutSpecks } from '../../core/geometry/specks.ts'
import { existingImagePath } from '../datasets/image-files.ts'
import type { EncodedImage, MaskPrompt } from '../models/vision/calls.ts'
import { Vision } from '../models/vision/vision.ts'
import { type InspectedImage, isReplaced, restarting } from '../runs/calls.ts'
import { inspectImage, unlessAborted } from '../runs/models-for.ts'
import type { Services } from '../runs/services.ts'
import { imageSizeOf } from '../store/samples.ts'

/** Whose image is encoded first. */
export const URGENCY = { ahead: 0, saved: 1, onScreen: 2 } as const

export interface Asking {
  urgency: number
  signal: AbortSignal
}

/** A box with a higher IoU with its earlier self was only adjusted, and keeps a mask that people have worked on. */
const ADJUSTED = 0.8
/** SAM leaves islands and holes of under this share of a mask, which are too many to click away. */
const SPECK = 0.005
/** An image takes 4 MB. */
const IMAGES_KEPT = 32
/** The encoder holds over a gigabyte. */
const IDLE_MS = 120_000

/**
 * SAM for people's labels. Encoding an image takes seconds, so it has a process of its own that gives way to all others.
 * Clicks have another, and wait neither for it nor for a run.
 */
export class MaskMaker {
  readonly #services: Services
  readonly #encoder: Vision
  readonly #decoder: Vision
  readonly #queue = new PQueue({ concurrency: 1 })
  /** By the file's hash. */
  readonly #encodings = new LRUCache<string, EncodedImage>({ max: IMAGES_KEPT })
  readonly #idle: NodeJS.Timeout

  constructor(services: Services) {
    this.#services = services
    this.#encoder = new Vision(services.weights, { givesWay: true })
    this.#decoder = new Vision(services.weights)
    this.#idle = setTimeout(() => this.#queue.pending === 0 && this.#encoder.stop(), IDLE_MS).unref()
  }

  async isEncoded(imageId: number): Promise<boolean> {
    const image = await this.#inspect(imageId).catch(() => null)
    return image !== null && this.#encodings.has(image.hash)
  }

  /** An image that nobody wants any more when its turn comes is passed over. */
  async encode(imageId: number, { urgency, signal }: Asking): Promise<[InspectedImage, EncodedImage]> {
    const image = await this.#inspect(imageId)
    const inTurn = async (): Promise<EncodedImage> => {
      signal.throwIfAborted()
      const encoded =
        this.#encodings.get(image.hash) ??
        (await restarting(() => this.#encoder.encode({ model: { id: SEGMENTER }, image })))
      if (await isReplaced(this.#services, image)) throw new InputError('The image was replaced while SAM read it.')
      this.#encodings.set(image.hash, encoded)
      return encoded
    }
    const known = this.#encodings.get(image.hash)
    return [image, known ?? (await unlessAborted(this.#enqueue(inTurn, urgency), signal))]
  }

  /** A part for each box, which stays inside it. Null where that leaves nothing. */
  async make(
    { imageId, boxes, clicks, earlier }: MaskRequest,
    asking: Asking,
  ): Promise<Omit<MadeMask, 'truth'> | null> {
    const [image, encoded] = await this.encode(imageId, asking)
    if (earlier) requireFit(earlier.mask.segmentation, image)
    const before = earlier && regionOf(earlier.mask.segmentation, image)
    const last = clicks.at(-1)
    const isPersons = Boolean(earlier) && earlier?.mask.origin !== 'model-proposed'
    const isKnown = (box: Box): boolean =>
      Boolean(earlier?.boxes.some((other) => (isPersons ? iou(other, box) > ADJUSTED : isDeepStrictEqual(other, box))))
    let asksSam = false
    const parts: Region[] = []
    for (const box of boxes) {
      const inBox = regionOfBox(box, image)
      const kept = before && isKnown(box) ? intersection(before, inBox) : null
      if (kept && !(last && holdsPoint(box, last))) parts.push(kept)
      else {
        const prompt = {
          box,
          clicks: clicks.filter((click) => holdsPoint(box, click)),
          prior: kept && encodeRegion(kept),
        }
        asksSam = true
        parts.push(intersection(await this.#decode(image, encoded, prompt), inBox))
      }
    }
    const whole = unionOf(parts, image)
    const origin = last || (isPersons && boxes.some(isKnown)) ? 'refined' : 'model-proposed'
    if (areaOf(whole) === 0) return null
    return { segmentation: encodeRegion(whole), origin: asksSam ? origin : (earlier?.mask.origin ?? 'drawn') }
  }

  close(): void {
    clearTimeout(this.#idle)
    this.#encoder.close()
    this.#decoder.close()
  }

  #enqueue(work: () => Promise<EncodedImage>, priority: number): Promise<EncodedImage> {
    return this.#queue.add(work, { priority }).finally(() => this.#idle.refresh())
  }

  /** On the CPU, where it takes milliseconds: proving a GPU would need the encoder here too. */
  #decode(image: InspectedImage, encoded: EncodedImage, prompt: MaskPrompt): Promise<Region> {
    const call = { model: { id: SEGMENTER, device: 'cpu' }, image, ...prompt } as const
    return restarting(async () => {
      const mask = (await this.#decoder.refine(call)).mask ?? (await this.#decoder.refine({ ...call, encoded })).mask
      const region = regionOf(mask ?? [], image)
      return withoutSpecks(region, SPECK * areaOf(region), prompt.clicks ?? [])
    })
  }

  async #inspect(imageId: number): Promise<InspectedImage> {
    const { db } = this.#services
    const image = await inspectImage(this.#services, existingImagePath(db, imageId))
    const { width, height } = imageSizeOf(db, imageId) ?? image
    if (width === image.width && height === image.height) return image
    throw new InputError(
      `The image's file is ${image.width} x ${image.height} pixels, but its boxes are for ${width} x ${height}, so a mask would be misplaced.`,
    )
  }
}
