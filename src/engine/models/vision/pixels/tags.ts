import { area, type Box, iou, type Size, sharedArea } from '../../../../core/geometry/box.ts'
import type { Mark } from '../../../../core/pipeline/ports.ts'
import type { Pixels } from './decode.ts'
import { outline, paint, writeNumber } from './numbers.ts'

/** Far apart in hue or lightness. */
const COLOURS = [
  [230, 0, 0],
  [0, 70, 255],
  [0, 230, 40],
  [255, 230, 0],
  [255, 0, 220],
  [0, 235, 255],
  [255, 130, 0],
  [110, 0, 190],
  [255, 255, 255],
  [0, 105, 60],
  [255, 170, 190],
  [120, 65, 10],
]
const BLACK = [0, 0, 0]
const WHITE = [255, 255, 255]
const DOTS_A_SIDE = 280
const TAG_DOTS = 11
const SPOTS_A_SIDE = 9

/** What it costs a tag to lie wholly on each of these. */
const COST = { tag: 100, face: 8, line: 3, box: 0.5, detail: 0.05 }

const dotOf = ({ width, height }: Size): number => Math.max(2, Math.round(Math.max(width, height) / DOTS_A_SIDE))

/** The frame around a tagged image, which gives room to the tags of boxes at its edge. */
export function marginOf(image: Size): number {
  return (TAG_DOTS + 1) * dotOf(image)
}

function grown({ x1, y1, x2, y2 }: Box, by: number): Box {
  return { x1: x1 - by, y1: y1 - by, x2: x2 + by, y2: y2 + by }
}

/** Where a box of a person or an animal most often has its face. */
function faceOf({ x1, y1, x2, y2 }: Box): Box {
  return { x1: x1 + (x2 - x1) / 6, y1, x2: x2 - (x2 - x1) / 6, y2: y1 + (y2 - y1) / 3 }
}

/** All the way round the box, touching its outline from the outside, and then from the inside. */
function spotsOn(box: Box, { width, height }: Size): Box[] {
  const at = (x: number, y: number): Box => ({ x1: x, y1: y, x2: x + width, y2: y + height })
  const along = Array.from({ length: SPOTS_A_SIDE }, (_, step) => ({
    x: Math.round(box.x1 + ((box.x2 - box.x1 - width) * step) / (SPOTS_A_SIDE - 1)),
    y: Math.round(box.y1 + ((box.y2 - box.y1 - height) * step) / (SPOTS_A_SIDE - 1)),
  }))
  const ring = ({ x1, y1, x2, y2 }: Box): Box[] =>
    along.flatMap(({ x, y }) => [at(x, y1), at(x, y2), at(x1, y), at(x2, y)])
  const outside = ring({ ...box, x1: box.x1 - width, y1: box.y1 - height })
  const isRoomy = area(box) > 25 * width * height
  return isRoomy ? [...outside, ...ring({ ...box, x2: box.x2 - width, y2: box.y2 - height })] : outside
}

/** The mean step in green between neighbours: writing and faces have much, and a wall none. */
function detailIn({ data, width }: Pixels, spot: Box, step: number): number {
  const green = (x: number, y: number): number => data[(y * width + x) * 3 + 1] as number
  let sum = 0
  for (let y = spot.y1; y < spot.y2 - step; y += step)
    for (let x = spot.x1; x < spot.x2 - step; x += step)
      sum += Math.abs(green(x, y) - green(x + step, y)) + Math.abs(green(x, y) - green(x, y + step))
  return (sum * step * step) / area(spot)
}

/** For each box, the spot that is clear of the other tags, of other boxes' outlines and of what there is to see. */
export function placeTags(image: Pixels, marks: Mark[], dot: number): Box[] {
  const frame = { x1: 0, y1: 0, x2: image.width, y2: image.height }
  const placed = new Map<Mark, Box>()
  // A small box has the fewest spots to choose from.
  for (const mark of marks.toSorted((a, b) => area(a.box) - area(b.box))) {
    const size = { width: (String(mark.number).length * 6 + 3) * dot, height: TAG_DOTS * dot }
    const costOf = (spot: Box): number => {
      const on = (box: Box, by = 0): number => sharedArea(grown(spot, by), box) / area(grown(spot, by))
      const crosses = ({ box }: Mark): boolean => on(box, 2 * dot) > 0 && on(box, 2 * dot) < 1
      return (
        COST.tag * [...placed.values()].reduce((sum, tag) => sum + Math.sign(on(tag, 3 * dot)) + on(tag), 0) +
        COST.face * Math.max(...marks.map(({ box }) => on(faceOf(box)))) +
        COST.line * marks.filter((other) => other !== mark && crosses(other)).length +
        COST.box * marks.reduce((sum, { box }) => sum + on(box), 0) +
        COST.detail * detailIn(image, spot, dot)
      )
    }
    const [best] = spotsOn(mark.box, size)
      .filter((spot) => sharedArea(spot, frame) === area(spot))
      .map((spot) => ({ spot, cost: costOf(spot) }))
      .sort((a, b) => a.cost - b.cost)
    placed.set(mark, best?.spot ?? { x1: 0, y1: 0, x2: size.width, y2: size.height })
  }
  return marks.map((mark) => placed.get(mark) as Box)
}

/** Once all colours are used, a box takes the one whose boxes it overlaps least. */
function coloursOf(marks: Mark[]): number[][] {
  const chosen: number[][] = []
  for (const { box } of marks) {
    const clash = (colour: number[]): number =>
      marks.reduce((sum, other, at) => (chosen[at] === colour ? sum + 0.01 + iou(box, other.box) : sum), 0)
    chosen.push(COLOURS.reduce((best, colour) => (clash(colour) < clash(best) ? colour : best)))
  }
  return chosen
}

/** Draws on an image that has its margin already. Boxes are in its whole pixels. */
export function drawTags(framed: Pixels, marks: Mark[], margin: number): Pixels {
  const dot = margin / (TAG_DOTS + 1)
  // Boxes that share an edge would hide each other's line.
  const apart: Mark[] = []
  for (const mark of marks.toSorted((a, b) => area(b.box) - area(a.box))) {
    const box = { ...mark.box }
    for (const edge of ['x1', 'y1', 'x2', 'y2'] as const) {
      const isTaken = (other: Mark): boolean =>
        Math.abs(other.box[edge] - box[edge]) < dot && sharedArea(other.box, box) > 0
      const hasRoom = (): boolean => Math.min(box.x2 - box.x1, box.y2 - box.y1) > 8 * dot
      while (apart.some(isTaken) && hasRoom()) box[edge] += edge.endsWith('1') ? 1 : -1
    }
    apart.push({ ...mark, box })
  }
  const [tags, colours] = [placeTags(framed, apart, dot), coloursOf(apart)]
  for (const [at, { box }] of apart.entries()) outline(framed, box, dot, colours[at] as number[])
  for (const [at, { number }] of apart.entries()) {
    const [tag, colour] = [tags[at] as Box, colours[at] as number[]]
    const [red = 0, green = 0, blue = 0] = colour
    paint(framed, tag, colour)
    const ink = 0.3 * red + 0.6 * green + 0.1 * blue > 130 ? BLACK : WHITE
    // Twice, for bold strokes.
    for (const left of [2 * dot, Math.floor(1.5 * dot)])
      writeNumber(framed, number, tag.x1 + left, tag.y1 + 2 * dot, dot, ink)
  }
  return framed
}
