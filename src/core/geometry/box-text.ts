import { InputError } from '../errors.ts'
import type { Box, Size } from './box.ts'

const SCALES = ['pixels', '0-1', '0-1000'] as const
const ORDERS = ['xyxy', 'xywh', 'yxyx'] as const

/** How four numbers make a box. It cannot be told from the values, so it is always declared. */
export type BoxConvention = `${(typeof SCALES)[number]}:${(typeof ORDERS)[number]}`

export const BOX_CONVENTIONS: BoxConvention[] = SCALES.flatMap((scale) =>
  ORDERS.map((order) => `${scale}:${order}` as const),
)

/** As typed: either order, and any separator. Neither half has a default, since a default would be a guess. */
export function parseBoxConvention(text: string): BoxConvention {
  const order = ORDERS.find((known) => text.toLowerCase().includes(known))
  const scale = text
    .toLowerCase()
    .replace(order ?? '', '')
    .replace(/^[\s:,/_-]+|[\s:,/_-]+$/g, '')
  const convention = BOX_CONVENTIONS.find((known) => known === `${scale}:${order}`)
  if (convention) return convention
  throw new InputError(`"${text}" is no box convention. Choose from ${BOX_CONVENTIONS.join(', ')}.`)
}

export function boxFromNumbers(numbers: readonly number[], convention: BoxConvention, image: Size): Box {
  const [a = 0, b = 0, c = 0, d = 0] = numbers
  const [scale, order] = convention.split(':')
  const range = scale === '0-1' ? 1 : 1000
  const [across, down] = scale === 'pixels' ? [1, 1] : [image.width / range, image.height / range]
  const [x1, y1] = order === 'yxyx' ? [b, a] : [a, b]
  const [x2, y2] = order === 'yxyx' ? [d, c] : order === 'xywh' ? [a + c, b + d] : [c, d]
  return { x1: x1 * across, y1: y1 * down, x2: x2 * across, y2: y2 * down }
}

const NUMBER = String.raw`-?(?:\d{1,9}(?:\.\d{0,20})?|\.\d{1,20})(?:e-?\d{1,2})?`
const GAP = String.raw`[\s,;]{1,40}`
const enclosed = (count: number): string =>
  String.raw`[[(<{]\s{0,40}${Array(count).fill(`(${NUMBER})`).join(GAP)}[\s,]{0,40}[\])>}]`

/** From the plainest to the loosest, so that a number in the prose never joins a box in brackets. */
const BOX_PATTERNS = [
  enclosed(4),
  [enclosed(2), enclosed(2)].join(String.raw`[\s,;-]{0,40}(?:to |and )?`),
  Array(4).fill(`<(?:loc_?)?(${NUMBER})>`).join(String.raw`\s?`),
  Array(4)
    .fill(String.raw`\b(?:[xy]_?(?:[012]|min|max)?|w|h|width|height|left|top|right|bottom)"?\s?[:=]\s?(${NUMBER})`)
    .join(`${GAP}"?`),
  String.raw`(?<![\w.]|\d${GAP})${Array(4).fill(`(${NUMBER})`).join(GAP)}(?!\w|\.\d|${GAP}-?\d)`,
].map((pattern) => new RegExp(pattern, 'g'))

/** Each group of four numbers that a text gives as a box, in the order written. */
export function quadsInText(text: string): number[][] {
  for (const pattern of BOX_PATTERNS) {
    const matches = [...text.matchAll(pattern)]
    if (matches.length > 0) return matches.map((match) => match.slice(1).map(Number))
  }
  return []
}

/** The last box of the text, since a model that corrects itself does so at the end. */
export function boxFromText(text: string, convention: BoxConvention, image: Size): Box | null {
  const numbers = quadsInText(text).at(-1)
  return numbers ? boxFromNumbers(numbers, convention, image) : null
}
