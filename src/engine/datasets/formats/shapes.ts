import { fieldName } from '../../../core/answers/fields.ts'
import type { Quad } from '../../../core/geometry/box.ts'
import type { Row } from '../files/rows.ts'
import type { Reading } from '../read-sample.ts'

// What the readers of annotation tools share. Each turns its file into rows of our own.

const WORDS = ['expression', 'phrase', 'sentence', 'caption', 'description', 'query', 'text', 'transcription']

export function wordsAmong(entries: [string, unknown][]): string | undefined {
  const named = (name: string): unknown => entries.find(([key]) => fieldName(key) === name)?.[1]
  return WORDS.map(named).find((value): value is string => typeof value === 'string' && value.trim() !== '')
}

export function around(points: readonly (readonly number[])[]): Quad {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis] as number)) as [number[], number[]]
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)]
}

export const ROTATED = 'Rotated rectangles were replaced by the upright box around them.'

/** Clockwise, in degrees, about a point. */
export function rotated([x1, y1, x2, y2]: Quad, degrees: number, [x0, y0]: [number, number]): Quad {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)]
  const turn = (x: number, y: number): number[] => [x0 + x * cos - y * sin, y0 + x * sin + y * cos]
  return around([x1, x2].flatMap((x) => [y1, y2].map((y) => turn(x - x0, y - y0))))
}

export interface Shape {
  expression: string
  box: Quad
  category?: string | undefined
}

/** The shapes of one picture that have the same words are one sample with several targets. */
export function rowsOfShapes(shapes: Shape[], picture: object, where: string, warn: Reading['warn']): Row[] {
  if (shapes.length === 0) warn('Pictures without a box were left out.')
  return [...Map.groupBy(shapes, ({ expression }) => expression.trim())].map(([expression, same]) => {
    if (same.length > 1) warn('Boxes of one picture that have the same words became one sample with several targets.')
    return {
      where,
      value: { ...picture, expression, category: same[0]?.category, bbox_xyxy: same.map(({ box }) => box) },
    }
  })
}
