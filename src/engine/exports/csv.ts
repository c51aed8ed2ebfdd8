import { writeSteps } from '../../core/answers/answer.ts'
import { type Box, toXyxy } from '../../core/geometry/box.ts'
import type { ExportRow, ExportSet } from './export-set.ts'
import { correctedScore, correctOf, iouOf, pointsOf, reviewsOf, wordsIn } from './records.ts'

type Cell = string | number | boolean | null | undefined
type Columns = Record<string, (row: ExportRow, exported: ExportSet) => Cell>

/** The first box, and how many there are. */
function boxColumns(prefix: string, boxesOf: (row: ExportRow) => Box[] | null | undefined): Columns {
  const corners = (['x1', 'y1', 'x2', 'y2'] as const).map((corner) => [
    `${prefix}_${corner}`,
    (row: ExportRow) => boxesOf(row)?.[0]?.[corner],
  ])
  return { ...Object.fromEntries(corners), [`${prefix}_boxes`]: (row) => boxesOf(row)?.length }
}

const COLUMNS: Columns = {
  id: (row) => row.sourceId,
  image: (row) => row.imageName,
  expression: wordsIn,
  split: (row) => row.split,
  category: (row) => row.category,
  outcome: (row) => row.result?.outcome,
  correct: correctOf,
  iou: iouOf,
  blame: (row) => row.result?.blame,
  tags: (row) => row.tags.map(({ name }) => name).join('; '),
  note: (row) => row.note,
  reviewed: (row) => row.reviewed,
  ...boxColumns('pred', (row) => row.result?.prediction),
  ...boxColumns('truth', (row) => row.truth),
  origin: (row) => row.origin,
  mask_iou: (row) => row.result?.maskIou,
  corrected_expression: (row) => row.correction?.expression,
  corrected_iou: (row) => correctedScore(row)?.iou,
  corrected_correct: (row) => correctedScore(row)?.correct,
  excluded: (row) => row.correction?.excluded ?? false,
  run: (_, exported) => exported.run?.name,
  oracle: (_, exported) => exported.oracle,
  miss: (row) => row.result?.miss,
  lost_at: (row) => row.result?.lostAt,
  score: (row) => row.details?.score,
  point: (row) => cellOf(pointsOf(row)),
  pred_xyxy: (row) => several(row.result?.prediction),
  truth_xyxy: (row) => several(row.truth),
  width: (row) => row.width,
  height: (row) => row.height,
  steps: (row) => cellOf(writeSteps(row.details?.steps)),
  reviews: (row) => cellOf(reviewsOf(row)),
}

function cellOf(value: unknown): Cell {
  return typeof value === 'object' && value !== null ? JSON.stringify(value) : (value as Cell)
}

function several(boxes: Box[] | null | undefined): Cell {
  return boxes && boxes.length > 1 ? cellOf(boxes.map(toXyxy)) : null
}

function fieldColumns({ fieldNames }: ExportSet): Columns {
  const { sample, run } = fieldNames()
  return Object.fromEntries([
    ...sample.map((name) => [`sample.${name}`, (row: ExportRow) => cellOf(row.fields?.[name])]),
    ...run.map((name) => [`run.${name}`, (row: ExportRow) => cellOf(row.details?.fields?.[name])]),
  ])
}

/** A spreadsheet would run a text that starts with a sign as a formula, but shows it after an apostrophe. */
function inert(text: string): string {
  return /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text) ? `'${text}` : text
}

/** By hand, since the library took most of an export's time. A spreadsheet may also split at a semicolon or a tab. */
function written(cell: Cell): string {
  if (typeof cell !== 'string') return `${cell ?? ''}`
  const text = inert(cell)
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}

/** Excel needs the byte-order mark to read UTF-8, while a pipe is better off without it. */
export function* csvLines(exported: ExportSet, bom: boolean): Generator<string> {
  const named: Columns = exported.labels === 'corrected' ? { scored_against: () => exported.labels } : {}
  const columns = { ...COLUMNS, ...named, ...fieldColumns(exported) }
  yield `${bom ? '\ufeff' : ''}${Object.keys(columns).map(written)}\n`
  const cells = Object.values(columns)
  for (const row of exported.rows()) yield `${cells.map((cell) => written(cell(row, exported)))}\n`
}
