import { area, areaFraction, type Box, type Size } from '../geometry/box.ts'

/** What can be said alike of an answer and of a ground-truth box. Where answers have one far more often, it is a habit. */
export const BOX_TRAITS = {
  'left-edge': { label: 'At the left edge', does: 'start within 1% of the left edge' },
  'right-edge': { label: 'At the right edge', does: 'end within 1% of the right edge' },
  'top-edge': { label: 'At the top edge', does: 'start within 1% of the top edge' },
  'bottom-edge': { label: 'At the bottom edge', does: 'end within 1% of the bottom edge' },
  centre: { label: 'At the centre', does: 'are centred within 10% of the middle of the image' },
  large: { label: 'Over half of the image', does: 'cover over half of the image' },
  small: { label: 'Under 2% of the image', does: 'cover under 2% of the image' },
  repeated: { label: 'Repeated', does: 'recur unchanged on five images or more' },
  rounded: { label: 'Coarsely rounded', does: 'lie on a coarse grid, of whole percents or of 5 pixels or more' },
} as const
export type BoxTrait = keyof typeof BOX_TRAITS
export const BOX_TRAIT_NAMES = Object.keys(BOX_TRAITS) as BoxTrait[]

const NEAR_EDGE = 0.01
const NEAR_CENTRE = 0.1
const REPEATED_ON = 5
/** Round numbers, and the patches of vision encoders. */
const PIXEL_STEPS = [5, 8, 14]
/** In pixels: a hundredth of a smaller side is no coarse step. */
const LEAST_SIDE = 200

const isOnGrid = (at: number, step: number): boolean => Math.abs(at - Math.round(at / step) * step) < 0.011

function isRounded({ x1, y1, x2, y2 }: Box, { width, height }: Size): boolean {
  const fits = (across: number, down: number): boolean =>
    isOnGrid(x1, across) && isOnGrid(x2, across) && isOnGrid(y1, down) && isOnGrid(y2, down)
  if (Math.min(width, height) >= LEAST_SIDE && fits(width / 100, height / 100)) return true
  return PIXEL_STEPS.some((step) => fits(step, step))
}

// Each trait is a bit, since whole runs pass through here.
const BY_BITS = Array.from({ length: 2 ** BOX_TRAIT_NAMES.length }, (_, bits) =>
  BOX_TRAIT_NAMES.filter((_, place) => bits & (1 << place)),
)

const bitOf = (trait: BoxTrait): number => 1 << BOX_TRAIT_NAMES.indexOf(trait)
const REPEATED = bitOf('repeated')

function bitsOf(box: Box, size: Size): number {
  const { width, height } = size
  const has: Record<BoxTrait, boolean> = {
    'left-edge': box.x1 <= NEAR_EDGE * width,
    'right-edge': box.x2 >= (1 - NEAR_EDGE) * width,
    'top-edge': box.y1 <= NEAR_EDGE * height,
    'bottom-edge': box.y2 >= (1 - NEAR_EDGE) * height,
    centre:
      Math.max(Math.abs((box.x1 + box.x2) / width - 1), Math.abs((box.y1 + box.y2) / height - 1)) <= 2 * NEAR_CENTRE,
    large: areaFraction(box, size) > 0.5,
    small: !box.isPoint && areaFraction(box, size) < 0.02,
    repeated: false,
    rounded: isRounded(box, size),
  }
  return BOX_TRAIT_NAMES.reduce((bits, name, place) => bits | (Number(has[name]) << place), 0)
}

/** Four whole numbers below 8,192 fit one double. */
function keyOf({ x1, y1, x2, y2 }: Box, across: number, down: number): number {
  const part = (at: number): number => Math.round(at) & 8191
  return ((part(x1 * across) * 8192 + part(y1 * down)) * 8192 + part(x2 * across)) * 8192 + part(y2 * down)
}

export interface BoxTraitsState {
  bits: Uint16Array
  /** Each box to the pixel, and to a thousandth of its image. NaN for none. */
  keys: [Float64Array, Float64Array]
}

/** The traits of one box a row. Whether it is repeated depends on the other rows, so `settle` follows any `set`. */
export class BoxTraits {
  readonly state: BoxTraitsState
  #hasChanged = false

  constructor(rows: number, state?: BoxTraitsState) {
    const none = (): Float64Array => new Float64Array(rows).fill(Number.NaN)
    this.state = state ?? { bits: new Uint16Array(rows), keys: [none(), none()] }
  }

  /** Of several boxes, the first counts. */
  set(row: number, [box]: readonly Box[], size: Size | null): void {
    const { bits, keys } = this.state
    const isKnown = box && size && (box.isPoint || area(box) > 0)
    const key = isKnown ? keyOf(box, 1, 1) : Number.NaN
    this.#hasChanged ||= !Object.is(key, keys[0][row])
    keys[0][row] = key
    keys[1][row] = isKnown ? keyOf(box, 1000 / size.width, 1000 / size.height) : Number.NaN
    bits[row] = (isKnown ? bitsOf(box, size) : 0) | ((bits[row] as number) & REPEATED)
  }

  of(row: number): readonly BoxTrait[] {
    return BY_BITS[this.state.bits[row] as number] ?? []
  }

  /** 1 for each of these rows whose box has the trait. */
  having(trait: BoxTrait, rows: Int32Array): Int8Array {
    const [{ bits }, bit, has] = [this.state, bitOf(trait), new Int8Array(rows.length)]
    for (let at = 0; at < rows.length; at++) has[at] = (bits[rows[at] as number] as number) & bit ? 1 : 0
    return has
  }

  /** Returns the rows whose traits it changed. */
  settle(images: Int32Array): number[] {
    if (!this.#hasChanged) return []
    this.#hasChanged = false
    const { bits } = this.state
    const repeats = new Uint16Array(bits.length)
    for (const keys of this.state.keys) {
      // Sorting finds the few frequent keys far quicker than a map of them all would.
      const sorted = keys.toSorted()
      const imagesOf = new Map<number, Set<number>>()
      for (let at = REPEATED_ON - 1; at < sorted.length; at++)
        if (sorted[at] === sorted[at - REPEATED_ON + 1]) imagesOf.set(sorted[at] as number, new Set())
      for (let row = 0; row < keys.length; row++) imagesOf.get(keys[row] as number)?.add(images[row] as number)
      for (let row = 0; row < keys.length; row++)
        if ((imagesOf.get(keys[row] as number)?.size ?? 0) >= REPEATED_ON) repeats[row] = REPEATED
    }
    const changed = [...bits.keys()].filter((row) => ((bits[row] as number) & REPEATED) !== repeats[row])
    for (const row of changed) (bits[row] as number) ^= REPEATED
    return changed
  }
}
