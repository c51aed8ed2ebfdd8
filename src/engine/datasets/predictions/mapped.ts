import { basename } from 'node:path'
import { z } from 'zod'
import { answerSchema } from '../../../core/answers/answer.ts'
import { CONVENTIONS, cornersOf, isForPoints } from '../../../core/answers/conventions.ts'
import { InputError } from '../../../core/errors.ts'
import { plural } from '../../../core/format.ts'
import { fromPoint, type Size } from '../../../core/geometry/box.ts'
import { expressionIn } from '../../../core/mapping/expression.ts'
import type { Field, LayoutChoice, Mapping } from '../../../core/mapping/mapping.ts'
import { isBranch, unpacked, valueAtPath, whatIsThere } from '../../../core/mapping/paths.ts'
import { hasFields, parseRow, type Row } from '../files/rows.ts'
import { isBlank } from '../formats/mapped.ts'
import { MappedRows } from '../mapped/mapped-rows.ts'
import { NoBoxError, numberIn, outlineIn, sideIn, writtenOf, wrong } from '../mapped/values.ts'
import type { ReadContext } from '../read-sample.ts'
import type { Clues, ReadPrediction } from './prediction.ts'

/** What a named mapping adds to its paths. */
export interface NamedLog extends Pick<ReadPrediction, 'harness' | 'takes'> {
  map?: Mapping
  /** Not kept as metadata. */
  drops?: readonly string[]
}

const words = (text: string): string[] => text.split(' ')
const ANSWER_FIELDS = new Set(
  words(
    'id bbox_xyxy bbox_xywh point text segmentation score steps prompt_tokens completion_tokens truth_xyxy truth_xywh image_data',
  ),
)
/** In a row without an id they name its sample, so they say nothing of the answer. */
const WITH_CLUES = new Set([...ANSWER_FIELDS, ...words('image expression width height split category')])
/** What our own export of a run says about a sample, and is worked out anew. */
const EXPORT_FIELDS = new Set([
  ...WITH_CLUES,
  ...words(
    'iou correct blame miss lostat tags outcome origin sample_fields note reviewed correction run scored_against oracle masks mask_iou trace',
  ),
])
const stepsSchema = z.object({ steps: answerSchema.shape.steps })

export interface PredictionReader {
  /** Null for a row that is no answer yet. */
  read(row: Row): ReadPrediction | null
  finish?(warn: ReadContext['warn']): void
}

/** Reads rows under our own field names, a user's mapping or a named one. `needsLabels` is for a log that makes its dataset. */
export function mappedPredictions(
  path: string,
  { map = {}, box, truthBox, nullIsAbsent }: LayoutChoice,
  named: NamedLog,
  { keepImage, needsLabels }: Pick<ReadContext, 'keepImage'> & { needsLabels: boolean },
): PredictionReader {
  if (map.bbox && !box)
    throw new InputError(
      'The field bbox does not say how a box is written. Map bbox_xyxy or bbox_xywh, or give the box convention.',
    )
  if (truthBox && isForPoints(truthBox))
    throw new InputError(`A ground-truth box has four numbers, and ${truthBox} reads two.`)
  const mapped = new MappedRows(path, 'predictions', map, named.map)
  const dropped = new Set(named.drops)
  const failed = { first: '', count: 0, answers: 0 }

  function sizeOf(row: Row, across: Field, down: Field): Size | undefined {
    const [width, height] = [sideIn(mapped.cell(row, across)), sideIn(mapped.cell(row, down))]
    return width && height ? { width, height } : undefined
  }

  function truthOf(row: Row): Clues['truth'] {
    const given = (['xywh', 'xyxy'] as const).map((order) => ({ order, cell: mapped.cell(row, `truth_${order}`) }))
    const { order, cell } =
      given.find((one) => one.cell.value != null) ?? given.find((one) => one.cell.value === null) ?? {}
    if (!cell) return undefined
    const isAbsent = nullIsAbsent ?? named.map !== undefined
    const written = writtenOf(cell, 4, 'truth')?.filter((one) => !(isAbsent && isBlank(one)))
    return (
      written?.map((one) => cornersOf(one, truthBox ? CONVENTIONS[truthBox].order : order)) ?? (isAbsent ? [] : null)
    )
  }

  function cluesOf(row: Row): Clues {
    const { image, file } = mapped.image(row, keepImage)
    const expression = mapped.text(row, 'expression')
    return {
      image: image ?? undefined,
      file,
      expression:
        expression === null ? undefined : mapped.isMapped('expression') ? expressionIn(expression) : expression,
      truth: truthOf(row),
      convention: truthBox && CONVENTIONS[truthBox].range !== null ? truthBox : undefined,
      size: sizeOf(row, 'width', 'height'),
      split: mapped.text(row, 'split') ?? undefined,
      category: mapped.text(row, 'category') ?? undefined,
    }
  }

  /** Beside an id, fields with our names may be the user's own metadata, and then tell nothing. */
  function spareCluesOf(row: Row): Clues | undefined {
    if (
      mapped.cell(row, 'image').value === undefined &&
      mapped.cell(row, 'expression').value === undefined &&
      !mapped.isMapped('width')
    )
      return undefined
    try {
      return cluesOf(row)
    } catch (error) {
      if (error instanceof InputError && Object.keys(map).length === 0) return undefined
      throw error
    }
  }

  function answerOf(row: Row): Pick<ReadPrediction, 'boxes' | 'order'> {
    const isPointField = map.bbox && box && isForPoints(box)
    const given = isPointField ? undefined : mapped.boxes(row, 'answer', Boolean(map.bbox))
    if (given?.written) {
      const order = given.written[0]?.order ?? given.order
      return {
        boxes: given.written.map((one) => cornersOf(one, given.order)),
        order: order === 'xywh' ? order : undefined,
      }
    }
    const points = isPointField ? writtenOf(mapped.cell(row, 'bbox'), 2, 'answer') : mapped.points(row)
    if (points) return { boxes: points.map(({ numbers: [x = 0, y = 0] }) => fromPoint(x, y)) }
    return { boxes: given || points === null ? null : undefined }
  }

  /** A lab's log has an error's text, or -1, in place of an answer. Our own fields have no such values. */
  function answerOrNone(row: Row): ReturnType<typeof answerOf> {
    try {
      const answer = answerOf(row)
      if (answer.boxes) failed.answers++
      return answer
    } catch (error) {
      if (!(error instanceof NoBoxError && (map.bbox_xyxy ?? map.bbox_xywh ?? map.bbox ?? map.point))) throw error
      failed.first ||= error.message
      failed.count++
      return { boxes: null }
    }
  }

  function finish(warn: ReadContext['warn']): void {
    mapped.finish(warn)
    if (failed.count === 0) return
    if (failed.answers === 0) throw new InputError(failed.first)
    warn(
      `${plural(failed.count, 'row')} with something else in place of an answer, counted as wrong. The first: ${failed.first.replace(path, basename(path))}`,
    )
  }

  function countOf(row: Row, field: Field): number | undefined {
    const cell = mapped.cell(row, field)
    const count = numberIn(cell) ?? undefined
    if (count !== undefined && !(Number.isInteger(count) && count >= 0)) throw wrong(cell, 'expected a whole number')
    return count
  }

  function read(row: Row): ReadPrediction | null {
    if (mapped.passesOver(row)) return null
    const id = mapped.text(row, 'id') ?? undefined
    const clues = id && !needsLabels ? spareCluesOf(row) : cluesOf(row)
    if (!id && !clues?.image && !clues?.expression && !clues?.truth) {
      const naming = (['image', 'expression'] as const).find(
        (field) => mapped.isMapped(field) && !mapped.isMapped('id'),
      )
      throw new InputError(
        `${row.where}: "${mapped.required(row, naming ?? 'id').path}" is empty, so it names no sample.`,
      )
    }
    for (const field of needsLabels ? (['image', 'expression'] as const) : [])
      if (map[field]) mapped.required(row, field)
    let { boxes, order } = answerOrNone(row)
    const [text, drawn] = [mapped.cell(row, 'text').value, mapped.cell(row, 'segmentation')]
    const reply = replyIn(text)
    const isExport = hasFields(row.value, 'truth_xyxy', 'outcome')
    const exportedMasks = isExport ? valueAtPath(row, 'masks') : undefined
    const outline = outlineIn(exportedMasks ? { value: exportedMasks, row, path: 'masks' } : drawn) ?? undefined
    const isOwn =
      !named.map && !['bbox', 'text', 'segmentation', 'x1', 'x'].some((field) => mapped.isMapped(field as Field))
    if (isOwn && boxes === undefined && text === undefined && drawn.value === undefined)
      throw new InputError(
        `${row.where} has neither "bbox_xyxy" (null for no answer) nor "point" nor "text". ${whatIsThere(row, 'text')}`,
      )
    const outcome = isExport && valueAtPath(row, 'outcome')
    if (outcome === 'pending') return null
    if (isExport && !boxes?.length) boxes = outcome === 'rejected' || outcome === 'no-candidates' ? [] : null
    const [prompt, steps] = [mapped.cell(row, 'prompt').value, mapped.cell(row, 'steps').value]
    return {
      where: row.where,
      id,
      clues,
      // COCO writes an empty mask as an empty list.
      boxes: reply || outline ? boxes : (boxes ?? (boxes !== null && Array.isArray(drawn.value) ? [] : null)),
      order,
      outline,
      prompt: typeof prompt === 'string' ? prompt : undefined,
      reply,
      input: sizeOf(row, 'input_width', 'input_height'),
      steps: steps == null ? undefined : parseRow(stepsSchema, { ...row, value: { steps: unpacked(steps) } }).steps,
      score: numberIn(mapped.cell(row, 'score')) ?? undefined,
      promptTokens: countOf(row, 'prompt_tokens'),
      completionTokens: countOf(row, 'completion_tokens'),
      fields: mapped.metadata(
        row,
        named.map ? dropped : isExport ? EXPORT_FIELDS : id && !needsLabels ? ANSWER_FIELDS : WITH_CLUES,
      ),
      harness: named.harness,
      takes: named.takes,
    }
  }
  return { read, finish }
}

/** A reply may be logged as a list of one, as the parts of a chat message, or as the JSON that it was parsed into. */
function replyIn(value: unknown): string | null | undefined {
  if (value == null || typeof value === 'string') return value
  const parts = [value].flat().map((part) => (isBranch(part) && part.type === 'text' ? part.text : part))
  return parts.length > 0 && parts.every((part) => typeof part === 'string') ? parts.join('\n') : JSON.stringify(value)
}
