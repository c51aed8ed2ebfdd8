import type { Box, Size } from '../../geometry/box.ts'

/** The paper's form: centre and size as fractions, with the origin at the bottom left. */
export function promptCoordinates({ x1, y1, x2, y2 }: Box, { width, height }: Size): string {
  const fractions = [(x1 + x2) / 2 / width, 1 - (y1 + y2) / 2 / height, (x2 - x1) / width, (y2 - y1) / height]
  return `[${fractions.map((fraction) => fraction.toFixed(3)).join(', ')}]`
}
