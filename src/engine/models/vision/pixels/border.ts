import { area, type Box, wholeOf } from '../../../../core/geometry/box.ts'
import type { Pixels } from './decode.ts'

/** Of a channel's 255. A JPEG's flat areas vary by less. */
const FLAT = 6
/** A JPEG blurs an edge over this many lines. */
const BLOCK = 16
/** Shares of the image. A thinner border changes nothing, and a smaller picture is more likely a thing on a plain ground. */
const PICTURE = { most: 0.95, least: 0.3 }

type Side = 'x1' | 'y1' | 'x2' | 'y2'

/** The rows or columns of a box, counted inward from one side, and compared with the colour of that side's first pixel. */
interface Lines {
  count: number
  /** Whether over this share of the line has another colour. */
  isOdd(depth: number, share: number): boolean
}

function linesFrom(side: Side, box: Box, { data, width }: Pixels): Lines {
  const isRow = side === 'y1' || side === 'y2'
  const [from, to, count] = isRow ? [box.x1, box.x2, box.y2 - box.y1] : [box.y1, box.y2, box.x2 - box.x1]
  const offsetOf = (depth: number, along: number): number => {
    const line = side === 'x1' || side === 'y1' ? box[side] + depth : box[side] - 1 - depth
    return 3 * (isRow ? line * width + along : along * width + line)
  }
  const first = offsetOf(0, from)
  const step = offsetOf(0, from + 1) - first
  const [red = 0, green = 0, blue = 0] = data.subarray(first, first + 3)
  const differs = (value: number | undefined, plain: number): boolean => Math.abs((value as number) - plain) > FLAT
  return {
    count,
    isOdd(depth, share) {
      for (let at = offsetOf(depth, from), end = offsetOf(depth, to), odd = 0; at < end; at += step) {
        const isOther = differs(data[at], red) || differs(data[at + 1], green) || differs(data[at + 2], blue)
        if (isOther && ++odd > share * (to - from)) return true
      }
      return false
    },
  }
}

/** How many plain lines lie before a straight edge. Null where all is plain, or the border's colour runs between the things inside. */
function depthOfBorder({ count, isOdd }: Lines): number | null {
  const depths = Array.from({ length: count }, (_, depth) => depth)
  const first = depths.findIndex((depth) => isOdd(depth, 0))
  if (first < 0) return null
  if (first === 0) return 0
  const last = depths.findLastIndex((depth) => isOdd(depth, 0))
  if (depths.slice(first + BLOCK, Math.max(0, last - BLOCK)).some((depth) => !isOdd(depth, 0))) return null
  return depths.slice(first, first + BLOCK).some((depth) => isOdd(depth, 0.5)) ? first : 0
}

/** The part of an image inside a plain border, such as the bars of a letterbox. Undefined where it has none. */
export function pictureIn(image: Pixels): Box | undefined {
  const picture = wholeOf(image)
  // An edge may count as straight only once the bars beside it are gone.
  for (const side of ['y1', 'y2', 'x1', 'x2', 'y1', 'y2'] as const) {
    const depth = depthOfBorder(linesFrom(side, picture, image))
    if (depth === null) return undefined
    picture[side] += side === 'x1' || side === 'y1' ? depth : -depth
  }
  const share = area(picture) / area(wholeOf(image))
  return share >= PICTURE.least && share <= PICTURE.most ? picture : undefined
}
