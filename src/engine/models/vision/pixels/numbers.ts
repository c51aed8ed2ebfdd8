import type { Box } from '../../../../core/geometry/box.ts'
import type { Pixels } from './decode.ts'

/** Five dots by seven, a row to a number. With no font involved, every machine draws the same pixels. */
const DIGITS = [
  [14, 17, 17, 17, 17, 17, 14],
  [4, 12, 4, 4, 4, 4, 14],
  [14, 17, 1, 2, 4, 8, 31],
  [30, 1, 1, 14, 1, 1, 30],
  [2, 6, 10, 18, 31, 2, 2],
  [31, 16, 30, 1, 1, 17, 14],
  [6, 8, 16, 30, 17, 17, 14],
  [31, 1, 2, 4, 8, 8, 8],
  [14, 17, 17, 14, 17, 17, 14],
  [14, 17, 17, 15, 1, 2, 12],
]
const COLOURS = [
  [220, 0, 0],
  [0, 80, 230],
  [0, 130, 0],
  [170, 0, 190],
  [200, 90, 0],
  [0, 120, 130],
]
const WHITE = [255, 255, 255]
const DOTS_A_SIDE = 160

export function paint(image: Pixels, { x1, y1, x2, y2 }: Box, colour: number[]): void {
  for (let y = Math.max(0, y1); y < Math.min(y2, image.height); y++)
    for (let x = Math.max(0, x1); x < Math.min(x2, image.width); x++) image.data.set(colour, (y * image.width + x) * 3)
}

export function outline(image: Pixels, box: Box, line: number, colour: number[]): void {
  const sides = [{ x2: box.x1 + line }, { x1: box.x2 - line }, { y2: box.y1 + line }, { y1: box.y2 - line }]
  for (const side of sides) paint(image, { ...box, ...side }, colour)
}

const overlap = (a: Box, b: Box): boolean => a.x1 < b.x2 && b.x1 < a.x2 && a.y1 < b.y2 && b.y1 < a.y2

/** The marks that some stored traces show. Outlines each box, given in whole pixels, and writes its index in its top left corner. */
export function drawNumbers(image: Pixels, boxes: Box[]): Pixels {
  const drawn = { ...image, data: new Uint8Array(image.data) }
  const dot = Math.max(1, Math.round(Math.max(image.width, image.height) / DOTS_A_SIDE))
  const line = Math.ceil(dot * 0.75)
  const colourOf = (index: number): number[] => COLOURS[index % COLOURS.length] as number[]
  for (const [index, box] of boxes.entries()) outline(drawn, box, line, colourOf(index))
  const labels: Box[] = []
  boxes.forEach(({ x1, y1 }, index) => {
    const width = (String(index).length * 6 + 1) * dot
    let label = { x1, y1, x2: x1 + width, y2: y1 + 9 * dot }
    // Boxes often share a corner.
    while (labels.some((other) => overlap(other, label))) label = { ...label, x1: label.x1 + dot, x2: label.x2 + dot }
    labels.push(label)
    paint(drawn, label, colourOf(index))
    writeNumber(drawn, index, label.x1 + dot, y1 + dot, dot, WHITE)
  })
  return drawn
}

export function writeNumber(image: Pixels, number: number, x: number, y: number, dot: number, ink: number[]): void {
  for (const [place, digit] of [...String(number)].entries())
    DIGITS[Number(digit)]?.forEach((dots, row) => {
      for (let column = 0; column < 5; column++) {
        const [x1, y1] = [x + (place * 6 + column) * dot, y + row * dot]
        if (dots & (16 >> column)) paint(image, { x1, y1, x2: x1 + dot, y2: y1 + dot }, ink)
      }
    })
}
