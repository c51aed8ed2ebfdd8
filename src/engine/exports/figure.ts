import sharp, { type OverlayOptions } from 'sharp'
import { InputError } from '../../core/errors.ts'
import type { Size } from '../../core/geometry/box.ts'
import { showsTrueMask } from '../../core/scoring/masks.ts'
import { decode } from '../models/vision/pixels/decode.ts'
import { drawMarks, strokeOf, svg } from './draw-marks.ts'
import { type ExportRow, type ExportSet, oracleLabel } from './export-set.ts'
import { correctOf, wordsIn } from './records.ts'

const WIDTH = 1200
const MAX_HEIGHT = 1200
const MARGIN = 28
const GAP = 14

/** One sample as a PNG: the image with its boxes, and under it the expression, a legend and the verdict. */
export async function drawFigure(exported: ExportSet): Promise<Buffer> {
  const [row] = exported.sampleIds.length === 1 ? exported.rows() : []
  if (!row) throw new InputError('A figure shows one sample. Name it (--sample).')
  if (!row.imagePath) throw new InputError(`The image ${row.imageName} is missing. Link its folder first.`)
  const image = await decode(row.imagePath)
  const scale = Math.min(WIDTH / image.width, MAX_HEIGHT / image.height)
  const [shownWidth = 1, height = 1] = [image.width, image.height].map((side) => Math.ceil(side * scale - 1e-6))
  const width = Math.max(shownWidth, WIDTH * 0.6)
  const left = Math.floor((width - shownWidth) / 2)
  const frame = { width: row.width ?? image.width, height: row.height ?? image.height }
  const shown = { width: shownWidth, height }

  const marks = {
    truth: [...(row.truth ?? []), ...(exported.labels === 'corrected' ? (row.correction?.also ?? []) : [])],
    prediction: row.result?.prediction ?? [],
    masks: row.details?.masks ?? [],
    trueMask: !row.result || showsTrueMask(row.truth, [row.details?.masks]) ? row.segmentation : null,
  }
  const labels = { truth: `Ground truth (${exported.labels} label)`, prediction: 'Prediction' }
  const layers: OverlayOptions[] = [{ input: await drawMarks(image, marks, frame, shown), left, top: 0 }]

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
  await line(`“${wordsIn(row)}”`, 'sans bold 32', '#111111')
  let x = MARGIN
  for (const kind of (['truth', 'prediction'] as const).filter((kind) => marks[kind].length > 0)) {
    const sample = `<rect width="66" height="18" rx="3" fill="#27272a"/><path d="M0 9h66" ${strokeOf(kind, 5)}/>`
    layers.push({ input: svg({ width: 66, height: 18 }, [sample]), left: x, top })
    x += 78 + (await write(labels[kind], 'sans 22', '#333333', x + 78)).width + MARGIN
  }
  if (x > MARGIN) top += 22 + GAP
  await line([verdictOf(row), exported.run?.name, row.sourceId].filter(Boolean).join('  ·  '), 'sans 22', '#555555')
  if (exported.oracle) await line(oracleLabel(exported.oracle), 'sans bold 22', '#a83c00')
  const canvas = { width, height: top + MARGIN - GAP, channels: 3, background: '#fff' } as const
  return sharp({ create: canvas }).composite(layers).png().toBuffer()
}

function verdictOf(row: ExportRow): string | null {
  const correct = correctOf(row)
  if (correct === null) return null
  const blame = row.result?.blame
  const ofMask = row.result?.maskIou == null ? '' : `, mask IoU ${row.result.maskIou.toFixed(2)}`
  return `${correct ? 'Correct' : 'Wrong'}${blame ? ` (${blame})` : ''}, IoU ${row.result?.iou?.toFixed(2)}${ofMask}`
}

function escapeMarkup(text: string): string {
  return text.replace(/[\p{Cc}\ufffe\uffff]/gu, ' ').replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)
}
