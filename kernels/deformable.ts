/**
 * Deformable self-attention over a pyramid of feature maps, in which each position is a query. Each head sums
 * bilinear samples of its own channels, at a few points around the query in each map. Outside a map all is zero.
 *
 * values, out: [positions, heads, channels]; sizes: [maps, (width, height)]; centres: [positions, maps, (x, y)], in
 * fractions of a map; offsets: [positions, heads, maps, points, (x, y)], in cells; weights: the same without (x, y).
 */
export function attendDeformably(
  values: usize,
  sizes: usize,
  centres: usize,
  offsets: usize,
  weights: usize,
  out: usize,
  positions: i32,
  heads: i32,
  channels: i32,
  maps: i32,
  points: i32,
): void {
  const cellBytes = heads * channels * 4
  for (let position = 0; position < positions; position++, centres += maps * 8)
    for (let head = 0; head < heads; head++, out += channels * 4) {
      let end = SAMPLES
      let start = values + head * channels * 4
      for (let map = 0; map < maps; map++) {
        const width = load<f32>(sizes + map * 8)
        const height = load<f32>(sizes + map * 8, 4)
        const centreX = load<f32>(centres + map * 8) * width - 0.5
        const centreY = load<f32>(centres + map * 8, 4) * height - 0.5
        const rowBytes = i32(width) * cellBytes
        for (let point = 0; point < points; point++, offsets += 8, weights += 4) {
          const x = centreX + load<f32>(offsets)
          const y = centreY + load<f32>(offsets, 4)
          if (!(x > -1 && x < width && y > -1 && y < height)) continue
          const left = floor(x)
          const top = floor(y)
          const cell = start + i32(top) * rowBytes + i32(left) * cellBytes
          const lower = load<f32>(weights) * (y - top)
          const upper = load<f32>(weights) - lower
          const hasLeft = left >= 0
          const hasRight = left + 1 < width
          if (top >= 0) {
            if (hasLeft) end = note(end, cell, upper * (1 - x + left))
            if (hasRight) end = note(end, cell + cellBytes, upper * (x - left))
          }
          if (top + 1 < height) {
            if (hasLeft) end = note(end, cell + rowBytes, lower * (1 - x + left))
            if (hasRight) end = note(end, cell + rowBytes + cellBytes, lower * (x - left))
          }
        }
        start += i32(height) * rowBytes
      }
      // What passes the last channel lands where a later head writes, or in the spare bytes.
      for (let channel = 0; channel < channels; channel += 16) sumSixteenChannels(end, channel * 4, out)
    }
}

/** One head's cells, each as its address and its weight. The caller leaves the first page of memory free for them. */
const SAMPLES: usize = 0

function note(at: usize, cell: usize, weight: f32): usize {
  store<usize>(at, cell)
  store<f32>(at, weight, 4)
  return at + 8
}

function sumSixteenChannels(end: usize, skip: usize, out: usize): void {
  let a = f32x4.splat(0)
  let b = a
  let c = a
  let d = a
  for (let sample = SAMPLES; sample < end; sample += 8) {
    const cell = load<usize>(sample) + skip
    const weight = v128.load32_splat(sample, 4)
    a = f32x4.add(a, f32x4.mul(weight, v128.load(cell)))
    b = f32x4.add(b, f32x4.mul(weight, v128.load(cell, 16)))
    c = f32x4.add(c, f32x4.mul(weight, v128.load(cell, 32)))
    d = f32x4.add(d, f32x4.mul(weight, v128.load(cell, 48)))
  }
  v128.store(out + skip, a)
  v128.store(out + skip, b, 16)
  v128.store(out + skip, c, 32)
  v128.store(out + skip, d, 48)
}
