import { InputError } from '../errors.ts'
import { type Box, fromPoint, type Size, square } from '../geometry/box.ts'
import { movePolygons } from '../geometry/outline.ts'

const RANGES = { pixels: null, '0-1': 1, '0-100': 100, '0-1000': 1000 }
const ORDERS = ['xyxy', 'xywh', 'yxyx', 'cxcywh', 'xy', 'yx'] as const
type Scale = keyof typeof RANGES
export type Order = (typeof ORDERS)[number]

/** Numbers as a text gives them. `order` is set where their names tell it. */
export interface Written {
  numbers: readonly number[]
  order?: Order
  /** The polygons of an answer that is an outline. Its numbers are then the box around them. */
  outline?: number[][]
}

export interface Frame {
  image: Size
  /** The copy that the model saw, where a file records it. */
  input?: Size | undefined
  /** The copy that its server was sent, which may have resized it again. */
  sent?: Size | undefined
  maxPixels?: number | undefined
}

export interface Convention {
  title: string
  /** In words, for the docs and the dialog. */
  rule: string
  order: Order
  /** The numbers at the image's far edges. Null for its own pixels. */
  range: number | null
  /** The corners in pixels, where dividing by the range is not all. */
  place?(corners: Box, frame: Frame): Box
}

function scaled({ x1, y1, x2, y2 }: Box, from: Size, to: Size): Box {
  const [across, down] = [to.width / from.width, to.height / from.height]
  return { x1: x1 * across, y1: y1 * down, x2: x2 * across, y2: y2 * down }
}

const moved = (box: Box, x: number, y: number): Box => ({
  x1: box.x1 + x,
  y1: box.y1 + y,
  x2: box.x2 + x,
  y2: box.y2 + y,
})

function fromPaddedSquare(corners: Box, { image: { width, height } }: Frame): Box {
  const side = Math.max(width, height)
  const margin = (length: number): number => -Math.floor((side - length) / 2)
  return moved(scaled(corners, square(1), square(side)), margin(width), margin(height))
}

export const QWEN_MAX_PIXELS = 12_845_056
const QWEN_MIN_PIXELS = 3136
const QWEN_PATCH = 28

/** Python rounds a half to the even neighbour. */
const roundToEven = (value: number): number => (value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value))

export function qwenInputSize({ width, height }: Size, maxPixels = QWEN_MAX_PIXELS): Size {
  const snapped = (round: (patches: number) => number, shrink: number): Size => {
    const side = (length: number): number => Math.max(1, round(length / shrink / QWEN_PATCH)) * QWEN_PATCH
    return { width: side(width), height: side(height) }
  }
  const near = snapped(roundToEven, 1)
  if (near.width * near.height > maxPixels) return snapped(Math.floor, Math.sqrt((width * height) / maxPixels))
  if (near.width * near.height >= QWEN_MIN_PIXELS) return near
  return snapped(Math.ceil, Math.sqrt((width * height) / QWEN_MIN_PIXELS))
}

export const KOSMOS_CELLS = 32

function fromKosmosCells(cells: Box, { image }: Frame): Box {
  const isThin = cells.x1 === cells.x2 || cells.y1 === cells.y2
  const corners = isThin ? { ...cells, x2: cells.x2 + 1, y2: cells.y2 + 1 } : moved(cells, 0.5, 0.5)
  return scaled(corners, square(KOSMOS_CELLS), image)
}

const corners = (title: string, range: number): Convention => ({
  title,
  rule: `x1, y1, x2, y2, from 0 to ${range}`,
  order: 'xyxy',
  range,
})
const padded = (title: string): Convention => ({
  ...corners(title, 1),
  rule: 'Fractions of the image, padded to a centred square',
  place: fromPaddedSquare,
})

/** The one table of model families. The dialog lists it, and a test holds the docs to it. */
export const FAMILIES = {
  cogvlm: corners('CogVLM', 1000),
  'deepseek-vl2': corners('DeepSeek-VL2', 999),
  'florence-2': {
    ...corners('Florence-2', 1000),
    rule: 'The centres of 1,000 bins a side',
    place: (bins, { image }) => scaled(moved(bins, 0.5, 0.5), square(1000), image),
  },
  gemini: { title: 'Gemini', rule: 'y1, x1, y2, x2, from 0 to 1000', order: 'yxyx', range: 1000 },
  internvl: {
    ...corners('InternVL', 1000),
    rule: 'x1, y1, x2, y2, from 0 to 1000; fractions where they sum to under 4',
    place: (box, { image }) => scaled(box, square(box.x1 + box.y1 + box.x2 + box.y2 < 4 ? 1 : 1000), image),
  },
  'kosmos-2': { ...corners('Kosmos-2', KOSMOS_CELLS), rule: 'Two cells of a 32 by 32 grid', place: fromKosmosCells },
  llava: padded('LLaVA'),
  minigpt: corners('MiniGPT-v2', 100),
  molmo: { title: 'Molmo', rule: 'A point: x, y, from 0 to 100', order: 'xy', range: 100 },
  paligemma: { title: 'PaliGemma', rule: 'y1, x1, y2, x2, from 0 to 1024', order: 'yxyx', range: 1024 },
  'qwen-vl': corners('Qwen-VL', 999),
  'qwen2-vl': corners('Qwen2-VL', 1000),
  'qwen2.5-vl': {
    ...corners('Qwen2.5-VL', 1),
    rule: 'Pixels of its resized copy, whose sides are multiples of 28',
    place: (box, { image, input, sent, maxPixels }) =>
      scaled(box, input ?? qwenInputSize(sent ?? image, maxPixels), image),
  },
  'qwen3-vl': corners('Qwen3-VL', 1000),
  shikra: padded('Shikra'),
} satisfies Record<string, Convention>

/** How numbers make a box or a point. It cannot be told from the values, so it is always declared. */
export type BoxConvention = `${Scale}:${Order}` | Family | `${Family}:${'xy' | 'yx'}`
type Family = keyof typeof FAMILIES

export const ORDER_WORDS: Record<Order, string> = {
  xyxy: 'x1, y1, x2, y2',
  xywh: 'x, y, width, height',
  yxyx: 'y1, x1, y2, x2',
  cxcywh: 'Centre x, centre y, width, height',
  xy: 'A point: x, y',
  yx: 'A point: y, x',
}

const PLAIN = ORDERS.flatMap((order) =>
  Object.entries(RANGES).map(([scale, range]): [string, Convention] => [
    `${scale}:${order}`,
    { title: `${ORDER_WORDS[order]} in ${scale}`, rule: '', order, range },
  ]),
)
/** A family's scale holds for its points too. Kosmos-2 has only cells, and Molmo only points. */
const FAMILY_POINTS = Object.entries<Convention>(FAMILIES)
  .filter(([name, { order }]) => name !== 'kosmos-2' && order.length > 2)
  .map(([name, family]): [string, Convention] => {
    const order = family.order === 'yxyx' ? 'yx' : 'xy'
    return [`${name}:${order}`, { ...family, title: `A point in ${family.title}'s scale`, rule: '', order }]
  })
export const CONVENTIONS = Object.fromEntries([...PLAIN, ...Object.entries(FAMILIES), ...FAMILY_POINTS]) as Record<
  BoxConvention,
  Convention
>
export const BOX_CONVENTIONS = Object.keys(CONVENTIONS) as BoxConvention[]

export function isForPoints(convention: BoxConvention): boolean {
  return CONVENTIONS[convention].order.length === 2
}

/** The convention for the points of a family that was named for its boxes. */
export function pointsOfFamily(convention: BoxConvention): BoxConvention | undefined {
  return ([`${convention}:xy`, `${convention}:yx`] as BoxConvention[]).find((name) => name in CONVENTIONS)
}

export function takesMaxPixels(convention: BoxConvention | undefined): boolean {
  return convention?.startsWith('qwen2.5-vl') ?? false
}

/** As typed: either order, and any separator. Neither half has a default, since a default would be a guess. */
export function parseBoxConvention(text: string): BoxConvention {
  const bare = (name: string): string => name.toLowerCase().replace(/[\s:,/_.-]/g, '')
  const found = BOX_CONVENTIONS.find((name) => [name, name.split(':').reverse().join()].map(bare).includes(bare(text)))
  if (found) return found
  throw new InputError(
    `"${text}" is no box convention. Give a scale (${Object.keys(RANGES).join(', ')}), a colon and an order (${ORDERS.join(', ')}), or one of ${Object.keys(FAMILIES).join(', ')}.`,
  )
}

export function placePolygons(polygons: readonly number[][], convention: BoxConvention, frame: Frame): number[][] {
  const order = CONVENTIONS[convention].order.startsWith('y') ? 'yx' : 'xy'
  return movePolygons(polygons, (...numbers) => {
    const { x1, y1 } = boxFromNumbers({ numbers, order }, convention, frame)
    return [x1, y1]
  })
}

/** Corners, still in the convention's own scale. Names overrule its order, but cannot say that x and y are the centre. */
export function cornersOf({ numbers, order: named }: Written, usual: Order | undefined): Box {
  const order = (named === 'xywh' && usual === 'cxcywh' ? usual : named) ?? usual
  const [a = 0, b = 0, c = a, d = b] = numbers
  if (order === 'xywh') return { x1: a, y1: b, x2: a + c, y2: b + d }
  if (order === 'cxcywh') return { x1: a - c / 2, y1: b - d / 2, x2: a + c / 2, y2: b + d / 2 }
  return order?.startsWith('y') ? { x1: b, y1: a, x2: d, y2: c } : { x1: a, y1: b, x2: c, y2: d }
}

export function boxFromNumbers(written: Written, convention: BoxConvention, frame: Frame): Box {
  const { range, place, order: usual } = CONVENTIONS[convention]
  const order = written.order ?? usual
  const numbers = cornersOf(written, usual)
  const box =
    place?.(numbers, frame) ??
    scaled(numbers, range ? square(range) : (frame.input ?? frame.sent ?? frame.image), frame.image)
  return order.length === 2 ? fromPoint(box.x1, box.y1) : box
}
