import { type Box, clip, type Size } from '../../core/geometry/box.ts'
import { maskPath } from '../../core/geometry/contour.ts'
import type { Segmentation } from '../../core/sample.ts'
import { decode, type Pixels, toSharp } from '../models/vision/pixels/decode.ts'

export interface Marks {
  truth: Box[]
  prediction: Box[]
  masks: Segmentation[]
  trueMask?: Segmentation | null
}
export type BoxKind = 'truth' | 'prediction'

const COLOURS = { truth: '#19e3a5', prediction: '#ffb020' }

/** The viewer's colours. The line styles tell the boxes apart in greyscale too. */
export function strokeOf(kind: BoxKind, width: number): string {
  const dashes = kind === 'truth' ? '' : ` stroke-dasharray="${width * 3} ${width * 2}"`
  return `stroke="${COLOURS[kind]}"${dashes} stroke-width="${width}"`
}

export function svg({ width, height }: Size, shapes: string[]): Buffer {
  const size = `width="${width}" height="${height}"`
  return Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" ${size}>${shapes.join('')}</svg>`)
}

/** A PNG of the image at the size `shown`, with marks whose coordinates are in `frame`. */
export async function drawMarks(image: Pixels, marks: Marks, frame: Size, shown: Size): Promise<Buffer> {
  const width = Math.max(2, Math.round(Math.max(shown.width, shown.height) / 240))
  const outlines = (['truth', 'prediction'] as const).flatMap((kind) =>
    marks[kind].map((box) => {
      const { x1, y1, x2, y2 } = scaled(box, frame, shown, width / 2)
      const path = box.isPoint
        ? `<circle fill="none" cx="${x1}" cy="${y1}" r="${width * 4}"`
        : `<path fill="none" d="M${x1} ${y1}H${x2}V${y2}H${x1}Z"`
      return `${path} stroke="#000" stroke-opacity=".45" stroke-width="${width * 1.8}"/>${path} ${strokeOf(kind, width)}/>`
    }),
  )
  const scale = shown.width / frame.width
  const tint = (mask: Segmentation, kind: BoxKind): string =>
    `<path d="${maskPath(mask, frame, Math.max(shown.width, shown.height))}" transform="scale(${scale} ${shown.height / frame.height})"
      fill="${COLOURS[kind]}" fill-opacity=".3" ${strokeOf(kind, width / 2 / scale)}/>`
  const tints = [
    marks.trueMask ? tint(marks.trueMask, 'truth') : '',
    ...marks.masks.map((mask) => tint(mask, 'prediction')),
  ]
  return toSharp(image)
    .resize(shown.width, shown.height, { fit: 'fill' })
    .composite([{ input: svg(shown, [...tints, ...outlines]) }])
    .png()
    .toBuffer()
}

/** At the image's own size. */
export async function drawOverlay({ path, marks }: { path: string; marks: Marks }): Promise<Uint8Array> {
  const image = await decode(path)
  return drawMarks(image, marks, image, image)
}

/** Kept a little inside the edge, where the whole line shows. */
function scaled({ x1, y1, x2, y2 }: Box, from: Size, to: Size, inset: number): Box {
  const [across, down] = [to.width / from.width, to.height / from.height]
  const box = clip({ x1: x1 * across, y1: y1 * down, x2: x2 * across, y2: y2 * down }, to)
  return {
    x1: Math.max(box.x1, inset),
    y1: Math.max(box.y1, inset),
    x2: Math.min(box.x2, to.width - inset),
    y2: Math.min(box.y2, to.height - inset),
  }
}
