import type { Box, Size } from './box.ts'

const SCALES = ['pixels', '0-1', '0-1000'] as const
const ORDERS = ['xyxy', 'xywh', 'yxyx'] as const

/** How four numbers make a box. It cannot be told from the values, so it is always declared. */
export type BoxConvention = `${(typeof SCALES)[number]}:${(typeof ORDERS)[number]}`

export const BOX_CONVENTIONS: BoxConvention[] = SCALES.flatMap((scale) =>
  ORDERS.map((order) => `${scale}:${order}` as const),
)

export function boxFromNumbers(numbers: readonly number[], convention: BoxConvention, image: Size): Box {
  const [a = 0, b = 0, c = 0, d = 0] = numbers
  const [scale, order] = convention.split(':')
  const range = scale === '0-1' ? 1 : 1000
  const [across, down] = scale === 'pixels' ? [1, 1] : [image.width / range, image.height / range]
  const [x1, y1] = order === 'yxyx' ? [b, a] : [a, b]
  const [x2, y2] = order === 'yxyx' ? [d, c] : order === 'xywh' ? [a + c, b + d] : [c, d]
  return { x1: x1 * across, y1: y1 * down, x2: x2 * across, y2: y2 * down }
}

const NUMBER = String.raw`(-?(?:\d{1,9}(?:\.\d{1,20})?|\.\d{1,20}))`
const GAP = String.raw`[\s,;()[\]<>{}]{1,12}`
const FOUR_NUMBERS = new RegExp(String.raw`(?<![\w.])${[NUMBER, NUMBER, NUMBER, NUMBER].join(GAP)}`, 'g')

/** The last four numbers in a row, since a model that corrects itself does so at the end. */
export function boxFromText(text: string, convention: BoxConvention, image: Size): Box | null {
  const match = [...text.matchAll(FOUR_NUMBERS)].at(-1)
  return match ? boxFromNumbers(match.slice(1).map(Number), convention, image) : null
}
