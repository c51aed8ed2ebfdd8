import * as Plot from '@observablehq/plot'
import { type Drawn, Sheet } from '../../../charts/draw/sheet.ts'
import { MOST_RUNS } from '../../../contract/compare.ts'
import { MOST_PANEL_SAMPLES, type SamplePanel } from '../../../contract/figures.ts'
import { overlayColourOfRun } from '../../../core/colours.ts'
import { InputError } from '../../../core/errors.ts'
import { type Box, clip, type Size } from '../../../core/geometry/box.ts'
import { contoursOf } from '../../../core/geometry/contour.ts'
import { pairsOf } from '../../../core/geometry/outline.ts'
import type { Segmentation } from '../../../core/sample.ts'
import { MISS_TEXT } from '../../../core/scoring/failure-text.ts'
import type { LabelSet } from '../../../core/scoring/labels.ts'
import { decode, toSharp } from '../../models/vision/pixels/decode.ts'
import { labelsOf } from '../../store/connection.ts'
import type { Database } from '../../store/database.ts'
import { findRun } from '../../store/runs.ts'
import { loadSample } from '../../store/samples.ts'
import { cardOf } from '../sample-lists.ts'
import { COLUMN, paper, TEXT_BLOCK } from './media.ts'

const GAP = 4
const MASK_DETAIL = 320
const PIXELS_A_POINT = 300 / 72
/** The viewer's colours on a dark edge. In grey, the truth is the solid line. */
const STROKES = {
  truth: { stroke: '#19e3a5' },
  prediction: { stroke: '#ffffff', strokeDasharray: '3 2' },
}

type Result = ReturnType<typeof cardOf>['results'][number]

/** A row for each sample and a column for each run, or one run's samples side by side. Two columns fit a paper's one. */
export async function drawPanel(db: Database, { runIds, sampleIds }: SamplePanel): Promise<Drawn> {
  if (runIds.length > MOST_RUNS || sampleIds.length > MOST_PANEL_SAMPLES)
    throw new InputError(`A panel takes up to ${MOST_PANEL_SAMPLES} samples and ${MOST_RUNS} runs.`)
  const runs = runIds.map((id) => findRun(db, id))
  const abreast = runs.length > 1 ? 1 : Math.min(sampleIds.length, sampleIds.length > 4 ? 4 : 2)
  const columns = abreast * runs.length
  const sheet = new Sheet(paper(columns > 2 ? TEXT_BLOCK : COLUMN))
  const width = (sheet.width - GAP * (columns - 1)) / columns
  const leftOf = (column: number): number => column * (width + GAP)
  const spanOf = (count: number): number => leftOf(count) - GAP

  const names = runs.map(({ name, record }) =>
    sheet.wrap(record?.config.oracle ? `${name} (oracle)` : name, spanOf(abreast), { isBold: true }),
  )
  for (const [column, lines] of names.entries()) sheet.lines(lines, leftOf(column), 0, { isBold: true })
  sheet.top = Math.max(...names.map(({ length }) => length)) * sheet.line

  let bottom = sheet.top
  for (const [index, sampleId] of sampleIds.entries()) {
    const first = index % abreast
    if (first === 0) sheet.top = bottom + GAP
    const { imagePath, imageName } = loadSample(db, sampleId)
    if (!imagePath) throw new InputError(`The image ${imageName} is missing.`, { code: 'image-missing' })
    const { expression, truth, also, segmentation, size, results } = cardOf(db, sampleId, runIds)
    const pixels = await decode(imagePath)
    const frame = size ?? pixels
    const scale = Math.min(width / frame.width, width / frame.height)
    const shown = { width: frame.width * scale, height: frame.height * scale }
    const jpeg = await toSharp(pixels)
      .resize({ width: Math.ceil(shown.width * PIXELS_A_POINT), withoutEnlargement: true })
      .jpeg({ quality: 90 })
      .toBuffer()
    const image = { ...shown, preserveAspectRatio: 'none', src: `data:image/jpeg;base64,${jpeg.toString('base64')}` }

    const captionTop = sheet.top + shown.height + 2
    const verdicts = results.map((result) => sheet.wrap(verdictOf(result, truth), width))
    for (const [column, result] of results.entries()) {
      const corner = { x: leftOf(first + column), y: sheet.top }
      sheet.add(Plot.image([[corner.x + shown.width / 2, corner.y + shown.height / 2]], image))
      const place = { frame, scale, corner }
      if (segmentation) drawMask(sheet, segmentation, place, STROKES.truth.stroke)
      for (const mask of result?.masks?.drawn ?? [])
        drawMask(sheet, mask, place, overlayColourOfRun(runIds[column] ?? 0), '1.5 1')
      for (const box of [...(truth ?? []), ...also]) drawBox(sheet, placed(box, frame, scale, corner), 'truth')
      for (const box of result?.prediction ?? [])
        drawBox(sheet, placed(box, frame, scale, corner), 'prediction', runIds[column])
      sheet.lines(verdicts[column] ?? [], corner.x, captionTop, { isMuted: true })
    }
    const queryTop = captionTop + Math.max(...verdicts.map(({ length }) => length)) * sheet.line
    const query = sheet.wrap(`“${expression}”`, spanOf(runs.length), {}, 6)
    sheet.lines(query, leftOf(first), queryTop)
    bottom = Math.max(bottom, queryTop + query.length * sheet.line)
  }
  sheet.top = bottom + GAP
  drawKey(sheet, labelsOf(db), runIds.length === 1 ? runIds[0] : undefined)
  return sheet.finish(`Samples of ${runs.map(({ name }) => name).join(', ')}`)
}

function verdictOf(result: Result, truth: Box[] | null): string {
  if (!result) return 'Not in this run'
  if (result.outcome === 'pending') return 'Not finished'
  if (result.outcome === 'error') return '✗ An error'
  if (!truth) return 'No ground-truth box'
  const { iou } = result
  if (iou === null) return 'Asked other words'
  const hasOverlap = truth.length > 0 && result.prediction.some(({ isPoint, byCentre }) => !isPoint && !byCentre)
  const words = result.correct ? '✓ Correct' : `✗ ${result.miss ? MISS_TEXT[result.miss].label : 'Wrong'}`
  const ofMask = result.masks?.iou == null ? '' : `, mask\u202f${result.masks.iou.toFixed(2)}`
  return hasOverlap ? `${words}, IoU\u202f${iou.toFixed(2)}${ofMask}` : words
}

/** A wash with a fine edge, as a vector path. */
function drawMask(
  sheet: Sheet,
  mask: Segmentation,
  { frame, scale, corner }: { frame: Size; scale: number; corner: { x: number; y: number } },
  colour: string,
  dashes = 'none',
): void {
  // A gap ends each ring, so that all are one path and holes stay empty.
  const corners = contoursOf(mask, frame, MASK_DETAIL).flatMap((ring) => [
    ...pairsOf(ring).map(([x, y]) => [corner.x + x * scale, corner.y + y * scale]),
    [Number.NaN, Number.NaN],
  ])
  const edge = { stroke: colour, strokeWidth: 0.5, strokeDasharray: dashes }
  sheet.add(Plot.line(corners, { curve: 'linear-closed', fill: colour, fillOpacity: 0.3, ...edge }))
}

function placed(box: Box, frame: Size, scale: number, { x, y }: { x: number; y: number }): Box {
  const { x1, y1, x2, y2 } = clip(box, frame)
  return { ...box, x1: x + x1 * scale, y1: y + y1 * scale, x2: x + x2 * scale, y2: y + y2 * scale }
}

/** The truth is the wider, so that it shows around a prediction that lies on it. */
function drawBox(sheet: Sheet, { x1, y1, x2, y2, isPoint }: Box, kind: keyof typeof STROKES, runId?: number): void {
  const colour = kind === 'prediction' && runId ? overlayColourOfRun(runId) : STROKES[kind].stroke
  const width = kind === 'truth' ? 1.6 : 1
  const outline = (stroke: Plot.MarkOptions): Plot.Markish =>
    isPoint ? Plot.dot([[x1, y1]], { r: 3.5, ...stroke }) : Plot.rect([null], { x1, y1, x2, y2, ...stroke })
  sheet.add(
    outline({ ...STROKES[kind], stroke: '#000000', strokeWidth: width + 0.7 }),
    outline({ ...STROKES[kind], stroke: colour, strokeWidth: width }),
  )
}

function drawKey(sheet: Sheet, labels: LabelSet, runId: number | undefined): void {
  let x = 1
  for (const [kind, label] of [
    ['truth', `Ground truth (${labels} label)`],
    ['prediction', 'Prediction'],
  ] as const) {
    drawBox(sheet, { x1: x, y1: sheet.top + 1.5, x2: x + 14, y2: sheet.top + 8 }, kind, runId)
    sheet.text(label, x + 18, sheet.top)
    x += 30 + sheet.widthOf(label)
  }
  sheet.top += sheet.line + 1
}
