import type { Box } from './geometry/box.ts'

/** As COCO has it: polygons of x, y pairs, or a column-major run-length encoding with its height and width. */
export type Segmentation = number[][] | { size: [number, number]; counts: number[] | string }

/** One expression, as a dataset states it. */
export interface SourceSample {
  /** Unique within its dataset. */
  id: string
  /** The image's name in the dataset; the file may be missing. */
  image: string
  expression: string
  /** Null when unlabelled; empty when the expression means no object. */
  truth: Box[] | null
  split: string | null
  width: number | null
  height: number | null
  category: string | null
  segmentation: Segmentation | null
}

/** Random, so that samples written in two workspaces never take each other's place in an import. */
export function newSourceId(): string {
  return `s${crypto.randomUUID().slice(-12)}`
}

/** The name, or the first of "name 2", "name 3"… that is not taken. */
export function untakenName(wanted: string, taken: readonly string[]): string {
  let name = wanted
  for (let suffix = 2; taken.includes(name); suffix++) name = `${wanted} ${suffix}`
  return name
}
