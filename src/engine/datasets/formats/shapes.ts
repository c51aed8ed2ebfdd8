import { MAX_TARGETS } from '../../../core/answers/answer.ts'
import { fieldName } from '../../../core/answers/fields.ts'
import { InputError } from '../../../core/errors.ts'
import { formatCount } from '../../../core/format.ts'
import { area, type Box } from '../../../core/geometry/box.ts'
import { boxAround, joinOutlines, polygonOfBox, rotatePolygon } from '../../../core/geometry/outline.ts'
import type { Segmentation } from '../../../core/sample.ts'
import { MAX_TEXT_LENGTH } from '../files/read.ts'
import { ownSample, type ReadContext, type ReadSample, tidyExpression } from '../read-sample.ts'
import { atRow } from './mapped.ts'

// What the readers of annotation tools share. Each lists an image's shapes, and they become samples here.

const WORDS = ['expression', 'phrase', 'sentence', 'caption', 'description', 'query', 'text', 'transcription']

/** The values under the names that people give an expression, the likeliest first. */
export function wordyValues(entries: [string, unknown][]): unknown[] {
  return WORDS.flatMap((name) => entries.filter(([key]) => fieldName(key) === name).map(([, value]) => value))
}

export function wordsAmong(entries: [string, unknown][]): string | undefined {
  return wordyValues(entries).find((value): value is string => typeof value === 'string' && value.trim() !== '')
}

/** It has a box, an outline, or both. */
export interface Drawn {
  box?: Box | undefined
  outline?: Segmentation | undefined
}

export interface Shape extends Drawn {
  expression: string
  category?: string | undefined
  /** Shapes with the same words and the same group are the parts of one object. */
  group?: unknown
  /** A region that is no object. */
  isIgnored?: boolean | undefined
}

/** Clockwise, in degrees, about a point. */
export function rotatedBox(box: Box, degrees: number, [x, y]: [number, number], warn: ReadContext['warn']): Drawn {
  if (!degrees) return { box }
  warn('Rotated rectangles were replaced by the upright box around them.')
  return { outline: [rotatePolygon(polygonOfBox(box), degrees, x, y)] }
}

const IGNORED_LABEL = /^(_*ignored?([ _-]regions?)?_*|_+background_+|dont_?care)$/i

export type ImageFacts = Pick<ReadSample, 'image'> &
  Partial<Pick<ReadSample, 'width' | 'height' | 'split' | 'unplaced' | 'fields'>>

/** The objects of one image that have the same words are one sample with several targets. */
export function samplesOfShapes(
  all: Shape[],
  image: ImageFacts,
  where: string,
  warn: ReadContext['warn'],
): ReadSample[] {
  const kept = all.filter(
    ({ isIgnored, expression, category }) => !isIgnored && !IGNORED_LABEL.test(category ?? expression),
  )
  if (kept.length < all.length) warn('Regions that are marked as ignored, or as a crowd, were left out.')
  const shapes = kept
    .map((shape) => ({
      ...shape,
      box: shape.box ?? (shape.outline && atRow({ where }, () => boxAround(shape.outline ?? []))),
    }))
    .filter((shape): shape is typeof shape & { box: Box } => Boolean(shape.box && area(shape.box) > 0))
  if (shapes.length < kept.length) warn('Shapes without an area were left out.')
  if (shapes.length === 0) warn('Images without a box were left out.')
  return [...Map.groupBy(shapes, ({ expression }) => tidyExpression(expression))].map(([expression, same]) => {
    if (!expression || expression.length > MAX_TEXT_LENGTH) {
      const fault = expression
        ? `more than ${formatCount(MAX_TEXT_LENGTH)} characters of words`
        : 'neither a label nor words'
      throw new InputError(`${where}: a shape of ${image.image} has ${fault}.`)
    }
    const objects = [...Map.groupBy(same, (shape) => shape.group ?? shape).values()]
    if (objects.length > MAX_TARGETS) {
      throw new InputError(
        `${where}: "${expression}" has ${formatCount(objects.length)} boxes in ${image.image}; the limit is ${formatCount(MAX_TARGETS)}.`,
      )
    }
    if (objects.length > 1) warn('Boxes of one image that have the same words became one sample with several targets.')
    const outlines = same.map(({ outline, box }) => outline ?? [polygonOfBox(box)])
    return ownSample({
      ...image,
      expression,
      category: same[0]?.category ?? null,
      truth: objects.map((parts) => boxAround(parts.map(({ box }) => polygonOfBox(box))) as Box),
      segmentation: same.some(({ outline }) => outline) ? atRow({ where }, () => joinOutlines(outlines)) : null,
    })
  })
}
