import sharp, { type OverlayOptions } from 'sharp'
import { InputError } from '../../core/errors.ts'
import { type Box, clip, type Size } from '../../core/geometry/box.ts'
import { decodeMask, type EncodedMask } from '../../core/geometry/mask.ts'
import { decode, toSharp } from '../vision/pixels/decode.ts'
import { correctedScore, correctOf } from './records.ts'
import { oracleLabel, type View, type ViewRow } from './view.ts'

const WIDTH = 1200
const MAX_HEIGHT = 1200
const MARGIN = 28
const GAP = 14
/** The viewer's colours. The line styles tell the boxes apart in greyscale too. */
const STROKES = { truth: 'stroke="#19e3a5"', prediction: 'stroke="#ffb020" stroke-dasharray="16 9"' }
type Kind = keyof typeof STROKES

/** One sample as a PNG: the picture with its boxes, and under it the expression, a legend and the verdict. */
export async function drawFigure(view: View): Promise<Buffer> {
  const [row] = view.count === 1 ? view.rows() : []
  if (!row) throw new InputError('A figure shows one sample. Name it (--sample).')
  if (!row.imagePath) throw new InputError(`The image ${row.imageName} is missing. Link its folder first.`)
  const picture = await decode(row.imagePath)
  const scale = Math.min(WIDTH / picture.width, MAX_HEIGHT / picture.height)
  const [shownWidth = 1, height = 1] = [picture.width, picture.height].map((side) => Math.ceil(side * scale - 1e-6))
  const width = Math.max(shownWidth, WIDTH * 0.6)
  const left = Math.floor((width - shownWidth) / 2)
  const frame = { width: row.width ?? picture.width, height: row.height ?? picture.height }
  const shown = { width: shownWidth, height }

  const corrected = row.correction?.truth
  const marks: [Kind, Box[], string][] = [
    ['truth', corrected ?? row.truth ?? [], corrected ? 'Corrected truth' : 'Truth'],
    ['prediction', row.result?.prediction ?? [], 'Prediction'],
  ]
  const outlines = marks.flatMap(([kind, boxes]) => boxes.map((box) => outline(kind, scaled(box, frame, shown))))
  const layers: OverlayOptions[] = [
    { input: await toSharp(picture).resize(shownWidth, height, { fit: 'fill' }).png().toBuffer(), left, top: 0 },
    ...(await Promise.all((row.trace?.masks ?? []).map((mask) => tint(mask, shown)))).map((input) => ({
      input,
      left,
      top: 0,
    })),
    { input: svg(shown, outlines), left, top: 0 },
  ]

  let top = height + MARGIN
  const write = async (text: string, font: string, colour: string, x = MARGIN): Promise<Size> => {
    const markup = `<span foreground="${colour}">${escapeMarkup(text)}</span>`
    const { data, info } = await sharp({
      text: { text: markup, font, width: width - MARGIN - x, wrap: 'word-char', rgba: true, dpi: 72 },
    })
      .png()
      .toBuffer({ resolveWithObject: true })
    layers.push({ input: data, left: x, top })
    return info
  }
  const line = async (text: string, font: string, colour: string): Promise<void> => {
    const size = await write(text, font, colour)
    top += size.height + GAP
  }
  await line(`“${row.expression}”`, 'sans bold 32', '#111111')
  let x = MARGIN
  for (const [kind, , label] of marks.filter(([, boxes]) => boxes.length > 0)) {
    const sample = `<rect width="66" height="18" rx="3" fill="#27272a"/><path d="M0 9h66" stroke-width="6" ${STROKES[kind]}/>`
    layers.push({ input: svg({ width: 66, height: 18 }, [sample]), left: x, top })
    x += 78 + (await write(label, 'sans 22', '#333333', x + 78)).width + MARGIN
  }
  if (x > MARGIN) top += 22 + GAP
  await line([verdictOf(row), view.run?.name, row.sourceId].filter(Boolean).join('  ·  '), 'sans 22', '#555555')
  if (view.oracle) await line(oracleLabel(view.oracle), 'sans bold 22', '#a83c00')
  const canvas = { width, height: top + MARGIN - GAP, channels: 3, background: '#fff' } as const
  return sharp({ create: canvas }).composite(layers).png().toBuffer()
}

function verdictOf(row: ViewRow): string | null {
  const corrected = correctedScore(row)
  const correct = corrected?.correct ?? correctOf(row)
  if (correct === null) return null
  const blame = !corrected && row.result?.blame
  return `${correct ? 'Correct' : 'Wrong'}${blame ? ` (${blame})` : ''}, IoU ${(corrected ?? row.result)?.iou?.toFixed(2)}`
}

/** Kept a little inside the edge, where the whole line shows. */
function scaled(box: Box, from: Size, to: Size): Box {
  const [across, down] = [to.width / from.width, to.height / from.height]
  const inset = 3
  const moved = {
    x1: box.x1 * across - inset,
    y1: box.y1 * down - inset,
    x2: box.x2 * across - inset,
    y2: box.y2 * down - inset,
  }
  const { x1, y1, x2, y2 } = clip(moved, { width: to.width - 2 * inset, height: to.height - 2 * inset })
  return { x1: x1 + inset, y1: y1 + inset, x2: x2 + inset, y2: y2 + inset }
}

function tint(encoded: EncodedMask, { width, height }: Size): Promise<Buffer> {
  const mask = decodeMask(encoded)
  const pixels = Buffer.alloc(mask.data.length * 4, Buffer.from([0xff, 0xb0, 0x20, 0]))
  for (const [at, inside] of mask.data.entries()) if (inside) pixels[at * 4 + 3] = 100
  const raw = { width: mask.width, height: mask.height, channels: 4 } as const
  return sharp(pixels, { raw }).resize(width, height, { fit: 'fill' }).png().toBuffer()
}

function outline(kind: Kind, { x1, y1, x2, y2 }: Box): string {
  const path = `<path fill="none" d="M${x1} ${y1}H${x2}V${y2}H${x1}Z"`
  return `${path} stroke="#000" stroke-opacity=".45" stroke-width="9"/>${path} stroke-width="5" ${STROKES[kind]}/>`
}

function svg({ width, height }: Size, shapes: string[]): Buffer {
  return Buffer.from(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${shapes.join('')}</svg>`,
  )
}

function escapeMarkup(text: string): string {
  return text.replace(/[\p{Cc}\ufffe\uffff]/gu, ' ').replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)
}
