const FRACTION_BITS = 22

function fourBytes(at: usize): v128 {
  return i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(at)))
}

/**
 * One axis of Pillow's resize, on which neighbours are `step` bytes apart. For each output, `taps` holds the first
 * input, the number of inputs and their weights. Four bytes move at once, so both images need three spare ones.
 */
export function resampleAxis(source: usize, taps: usize, out: usize, lines: i32, from: i32, to: i32, step: i32): void {
  for (let line = 0; line < lines; line++, source += from * step)
    for (let index = 0, tap = taps; index < to; index++, out += step) {
      const first = source + load<i32>(tap) * step
      const weights = tap + 8
      tap = weights + 4 * load<i32>(tap, 4)
      for (let offset = 0; offset < step; offset += 4) {
        let sum = i32x4.splat(1 << (FRACTION_BITS - 1))
        for (let weight = weights, at = first + offset; weight < tap; weight += 4, at += step)
          sum = i32x4.add(sum, i32x4.mul(fourBytes(at), v128.load32_splat(weight)))
        const levels = i32x4.shr_s(sum, FRACTION_BITS)
        const words = i16x8.narrow_i32x4_s(levels, levels)
        v128.store32_lane(out + offset, i8x16.narrow_i16x8_u(words, words), 0)
      }
    }
}
