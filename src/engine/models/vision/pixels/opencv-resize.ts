import type { Size } from '../../../../core/geometry/box.ts'
import type { Pixels } from './decode.ts'

const WHOLE = 2048

/** The two input pixels around an output pixel, and the second's part of `WHOLE`. */
interface Between {
  first: number
  second: number
  share: number
}

/** OpenCV's linear resize. It drops low bits on the way, which darkens an image enough to move YOLO-World's scores. */
export function resizeAsOpenCv(source: Pixels, { width, height }: Size): Pixels {
  if (source.width === width && source.height === height) return source
  const data = new Uint8Array(width * height * 3)
  const columns = neighbours(source.width, width)
  const level = (row: number, column: number, channel: number): number =>
    source.data[(row * source.width + column) * 3 + channel] as number
  const along = (row: number, { first, second, share }: Between, channel: number): number =>
    (level(row, first, channel) * (WHOLE - share) + level(row, second, channel) * share) >> 4
  let to = 0
  for (const { first, second, share } of neighbours(source.height, height))
    for (const column of columns)
      for (let channel = 0; channel < 3; channel++) {
        const upper = (along(first, column, channel) * (WHOLE - share)) >> 16
        const lower = (along(second, column, channel) * share) >> 16
        data[to++] = (upper + lower + 2) >> 2
      }
  return { data, width, height }
}

function neighbours(from: number, to: number): Between[] {
  return Array.from({ length: to }, (_, index) => {
    const at = ((index + 0.5) * from) / to - 0.5
    const first = Math.floor(at)
    return { first: Math.max(first, 0), second: Math.min(first + 1, from - 1), share: Math.round((at - first) * WHOLE) }
  })
}
