import { basename } from 'node:path'
import { originSchema } from '../../../contract/annotate.ts'
import {
  type BoxConvention,
  CONVENTIONS,
  cornersOf,
  isForPoints,
  ORDER_WORDS,
  type Order,
  type Written,
} from '../../../core/answers/conventions.ts'
import { InputError } from '../../../core/errors.ts'
import { plural } from '../../../core/format.ts'
import { area, type Box, LARGEST_FRACTION } from '../../../core/geometry/box.ts'
import { boxAround, movePolygons } from '../../../core/geometry/outline.ts'
import { expressionIn } from '../../../core/mapping/expression.ts'
import { BOX_FIELDS, type LayoutChoice, type Mapping } from '../../../core/mapping/mapping.ts'
import { unpacked } from '../../../core/mapping/paths.ts'
import { proposeLayout } from '../../../core/mapping/propose.ts'
import type { Segmentation } from '../../../core/sample.ts'
import type { Row } from '../files/rows.ts'
import { MappedRows, MappingError } from '../mapped/mapped-rows.ts'
import { type Cell, outlineIn, sideIn, textIn, wrong } from '../mapped/values.ts'
import { ownSample, publishedSample, type ReadContext, type ReadSample } from '../read-sample.ts'
import { splitOfFile } from '../splits.ts'

/** What a named mapping adds to its paths. */
export interface Named {
  map?: Mapping
  box?: BoxConvention
  /** Ends the id of a row that has none of its own, before its position. */
  idPrefix?: string
  /** Not kept as metadata. */
  drops?: readonly string[]
  prepare?(): (row: Row) => Row
}

/** The last two are remarks of our own export. */
const OWN_FIELDS = new Set(
  'id image image_data expression bbox_xyxy bbox_xywh split width height category segmentation origin corrected oracle'.split(
    ' ',
  ),
)
/** A field with such a name holds a box that would be lost if the row passed for unlabelled. */
const OTHER_BOX_FIELD =
  /(^|_)b?box|_[xy][12]$|^(rect|solution|[xy]_?([012]|min|max|cent(er|re))?|(c|cent(er|re)_?)[xy]|left|top)$/

/** Files mark an absent target with a box of zeros, or of minus ones, as often as with a null. */
export const isBlank = ({ numbers }: Written): boolean =>
  numbers.every((number) => number === numbers[0] && number <= 0)

/** The samples of a file's rows, under our own field names, a user's mapping or a named one. */
export async function readMapped(
  rows: Iterable<Row> | AsyncIterable<Row>,
  path: string,
  context: ReadContext,
  choice: LayoutChoice = {},
  named: Named = {},
): Promise<ReadSample[]> {
  const { map = {} } = choice
  const isReshaped = BOX_FIELDS.some((field) => map[field] !== undefined)
  const convention = choice.box ?? (isReshaped ? undefined : named.box)
  if (convention && isForPoints(convention))
    throw new InputError(`A ground-truth box has four numbers, and ${convention} reads two.`)
  if (map.bbox && !convention)
    throw new InputError(
      'The field bbox does not say how a box is written. Map bbox_xyxy or bbox_xywh, or give the box convention.',
    )
  const isScaled = convention !== undefined && CONVENTIONS[convention].range !== null
  const isPublished = named.map !== undefined
  // A benchmark labels all its samples, so there a null box is no target.
  const nullIsAbsent = choice.nullIsAbsent ?? isPublished
  const mapped = new MappedRows(path, 'dataset', map, named.map)
  const known = isPublished ? new Set(named.drops) : OWN_FIELDS
  const [prepare, ofFile] = [named.prepare?.(), splitOfFile(path)]
  const samples: ReadSample[] = []
  const unlabelled: Row[] = []
  let [position, nulls, listed, paired] = [0, 0, 0, 0]

  function truthOf(row: Row): { truth: Box[] | null; segmentation: Segmentation | null } {
    const given = mapped.boxes(row, 'truth', convention !== undefined)
    const segmentation = outlineIn(mapped.cell(row, 'segmentation'))
    if (given?.written) {
      const order = convention ? CONVENTIONS[convention].order : given.order
      const written = nullIsAbsent ? given.written.filter((one) => !isBlank(one)) : given.written
      return {
        truth: written.map((one) => checked(cornersOf(one, order), one, given.cell, one.order ?? order)),
        segmentation,
      }
    }
    if (segmentation) {
      const isYFirst = Array.isArray(segmentation) && convention && CONVENTIONS[convention].order.startsWith('y')
      const upright = isYFirst ? movePolygons(segmentation, (y, x) => [x, y]) : segmentation
      const box = atRow(row, () => boxAround(upright))
      return { truth: box ? [box] : [], segmentation: upright }
    }
    if (given) nulls++
    else if (isPublished && !isReshaped)
      mapped.required(row, BOX_FIELDS.find((field) => mapped.isMapped(field)) ?? 'bbox')
    if (!isReshaped && !isPublished) refuseOtherBox(row, path)
    return { truth: nullIsAbsent ? [] : null, segmentation }
  }

  function checked(box: Box, { numbers }: Written, cell: Cell, order: Order = 'xyxy'): Box {
    if (convention?.startsWith('0-1:') && numbers.some((number) => number > LARGEST_FRACTION))
      throw wrong(cell, 'expected fractions of the image. Give another box convention')
    if (area(box) > 0 || isPublished) return box
    throw new InputError(
      `${cell.row.where}: the box [${numbers.join(', ')}] has no area when read as ${ORDER_WORDS[order].toLowerCase()}.`,
    )
  }

  for await (const written of rows) {
    const row = prepare?.(written) ?? written
    if (mapped.passesOver(row)) continue
    const { image, file } = mapped.image(row, context.keepImage)
    if (!image) throw wrong(mapped.required(row, 'image'), "expected an image's name")
    const words = mapped.required(row, 'expression')
    // A table's cell may be any text, so there only a mapped one is tried as a list.
    const list = row.table && !mapped.isMapped('expression') ? words.value : unpacked(words.value)
    const expressions = (
      Array.isArray(list) && (typeof list[0] === 'string' || list === words.value) ? list : [words.value]
    ).map((one) => {
      const text = textIn(words, one)
      if (text === null && !isPublished) throw wrong(words, 'each row needs an expression')
      return words.path === 'expression' ? (text ?? '') : expressionIn(text ?? '')
    })
    const { truth, segmentation } = truthOf(row)
    listed += Number(expressions.length > 1)
    paired += Number(expressions.length > 1 && expressions.length === truth?.length)
    const id = mapped.text(row, 'id')
    const split = mapped.text(row, 'split')
    // One object for all the row's expressions, since copying it would be much of the work.
    const shared = {
      id: undefined as string | undefined,
      expression: '',
      split,
      image,
      file,
      truth,
      segmentation,
      width: sideIn(mapped.cell(row, 'width')),
      height: sideIn(mapped.cell(row, 'height')),
      category: mapped.text(row, 'category'),
      // People's own files may use this name for something else.
      origin: originSchema.options.find((origin) => origin === mapped.cell(row, 'origin').value),
      fields: mapped.metadata(row, known),
    }
    if (!isPublished && shared.fields && 'truth_xyxy' in shared.fields && 'outcome' in shared.fields && !isReshaped) {
      throw new InputError(
        `${row.where} is a run's result, whose box is a prediction. Import it as predictions, or export the format "dataset".`,
      )
    }
    const part = mapped.isMapped('split') ? { family: null, part: split ?? ofFile.part } : ofFile
    for (const [index, expression] of expressions.entries()) {
      const suffix = expressions.length > 1 ? `-${index}` : ''
      shared.id = id ? id + suffix : undefined
      shared.expression = expression
      const sample = isPublished
        ? publishedSample(part, `${named.idPrefix ?? ''}${position}${suffix}`, shared)
        : ownSample(shared)
      if (isScaled) sample.unplaced = { convention, isOutlineToo: !mapped.boxes(row, 'truth', true)?.written }
      samples.push(sample)
    }
    if (!truth && unlabelled.length < 50) unlabelled.push(row)
    position++
  }
  mapped.finish(context.warn)
  if (paired > 0 && paired === listed && !isPublished)
    context.warn(
      `Each row has as many boxes as expressions, and each expression got them all. To pair them, name both lists as the rows, as in rows=phrases,boxes.`,
    )
  if (isReshaped && nulls > 0 && !nullIsAbsent)
    context.warn(
      `A null box left ${plural(nulls, 'row')} unlabelled. If it means that there is no such object, say so (--null-is-absent).`,
    )
  if (!isReshaped && samples.every(({ truth }) => !truth)) {
    const { bbox_xyxy, bbox_xywh, segmentation } = proposeLayout(unlabelled, 'dataset').map ?? {}
    const likely = bbox_xyxy ?? bbox_xywh ?? segmentation
    if (likely)
      context.warn(
        `No sample of ${basename(path)} has a ground-truth box, but "${likely}" looks like one. To use it, map it.`,
      )
  }
  return samples
}

export function atRow<Value>({ where }: Pick<Row, 'where'>, work: () => Value): Value {
  try {
    return work()
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${where}: ${error.message}`) : error
  }
}

function refuseOtherBox({ value, where }: Row, path: string): void {
  const isOther = ([name, found]: [string, unknown]): boolean =>
    found != null && !/^bbox_xy..$|^([xywh]|[xy][12])$/i.test(name) && OTHER_BOX_FIELD.test(name.toLowerCase())
  const [other] = Object.entries(value as object).find(isOther) ?? []
  if (other) throw new MappingError(`${where}: "${other}" does not say how the box is written.`, path)
}
