import type { Raster } from '../../../../core/geometry/transform.ts'

/** Of the longer side. Labelled outlines are rough, and a rim that was left would give the object away. */
const MARGIN = 0.015
/** Along the longer side. The paint is worked out on a grid this coarse. */
const CELLS = 64
const SMOOTHINGS = 24

/** Fills the mask with the colours around it. A flat colour would leave the object's silhouette. */
export function paintOut(image: Raster, mask: Raster): Raster {
  const { width, height } = image
  const side = Math.max(width, height)
  const hole = widened(mask, Math.ceil(side * MARGIN))
  const cell = Math.ceil(side / CELLS)
  const { colours, columns, rows } = paintOf(image, hole, cell)
  const data = new Uint8Array(image.data)
  const between = (pixel: number, cells: number): number => Math.min(Math.max((pixel + 0.5) / cell - 0.5, 0), cells - 1)
  for (let y = 0; y < height; y++) {
    const row = between(y, rows)
    const [above, below, down] = [Math.floor(row) * columns, Math.ceil(row) * columns, row % 1]
    for (let x = 0; x < width; x++) {
      if (!hole[y * width + x]) continue
      const column = between(x, columns)
      const left = Math.floor(column)
      const right = Math.ceil(column)
      for (let channel = 0; channel < 3; channel++) {
        const paint = colours[channel] as Float32Array
        const upper = mix(paint[above + left] as number, paint[above + right] as number, column - left)
        const lower = mix(paint[below + left] as number, paint[below + right] as number, column - left)
        data[(y * width + x) * 3 + channel] = Math.round(mix(upper, lower, down))
      }
    }
  }
  return { width, height, data }
}

const mix = (from: number, to: number, share: number): number => from + (to - from) * share

/** By `reach` pixels each way: along the rows, and then down the columns. */
function widened({ data, width, height }: Raster, reach: number): Uint8Array {
  const spread = (from: Uint8Array, lines: number, lineStep: number, length: number, step: number): Uint8Array => {
    const to = new Uint8Array(from.length)
    for (let line = 0; line < lines; line++)
      for (let at = 0, next = 0; at < length; at++)
        if (from[line * lineStep + at * step])
          for (next = Math.max(next, at - reach); next <= at + reach && next < length; next++)
            to[line * lineStep + next * step] = 1
    return to
  }
  return spread(spread(data, height, width, width, 1), width, 1, height, width)
}

interface Paint {
  /** Red, green and blue, cell by cell. */
  colours: Float32Array[]
  columns: number
  rows: number
}

/** A cell has the mean of its pixels outside the hole. One with none takes after its neighbours, from the rim inwards. */
function paintOf({ data, width, height }: Raster, hole: Uint8Array, cell: number): Paint {
  const [columns, rows] = [Math.ceil(width / cell), Math.ceil(height / cell)]
  const counts = new Uint32Array(columns * rows)
  const colours = [0, 1, 2].map(() => new Float32Array(counts.length))
  for (let y = 0; y < height; y++)
    for (let x = 0, first = Math.floor(y / cell) * columns; x < width; x++) {
      if (hole[y * width + x]) continue
      const at = first + Math.floor(x / cell)
      ;(counts[at] as number)++
      for (let channel = 0; channel < 3; channel++)
        ((colours[channel] as Float32Array)[at] as number) += data[(y * width + x) * 3 + channel] as number
    }
  for (const paint of colours) for (const [at, count] of counts.entries()) (paint[at] as number) /= count || 1

  const neighboursOf = (at: number): number[] =>
    [at % columns > 0 ? at - 1 : -1, (at + 1) % columns > 0 ? at + 1 : -1, at - columns, at + columns].filter(
      (other) => other >= 0 && other < counts.length,
    )
  const blend = (at: number, others: number[]): void => {
    for (const paint of colours)
      paint[at] = others.reduce((sum, other) => sum + (paint[other] as number), 0) / others.length
  }
  // A set is walked in the order of its growth.
  const painted = new Set([...counts.keys()].filter((at) => counts[at]))
  const inside: [at: number, neighbours: number[]][] = []
  for (const from of painted)
    for (const at of neighboursOf(from).filter((other) => !painted.has(other))) {
      const neighbours = neighboursOf(at)
      blend(
        at,
        neighbours.filter((other) => painted.has(other)),
      )
      painted.add(at)
      inside.push([at, neighbours])
    }
  for (let pass = 0; pass < SMOOTHINGS; pass++) for (const [at, neighbours] of inside) blend(at, neighbours)
  return { colours, columns, rows }
}
