import { type Box, shifted, sizeOf } from '../../geometry/box.ts'
import type { Bearing } from '../../language/expression.ts'
import type { Direction } from '../../language/lexicon.ts'

/** A box's centre and bottom edge, as fractions of the picture from its top left. */
export interface Place {
  x: number
  y: number
  /** Things on the ground are nearer the lower they stand. */
  foot: number
  touchesSide: boolean
}

const AT_THE_SIDE = 0.02
/** Two boxes closer than this are at one place in a row. */
const LEVEL = 0.03

export function placeOf(box: Box, picture: Box): Place {
  const { x1, y1, x2, y2 } = shifted(box, -picture.x1, -picture.y1)
  const { width, height } = sizeOf(picture)
  return {
    x: (x1 + x2) / 2 / width,
    y: (y1 + y2) / 2 / height,
    foot: y2 / height,
    touchesSide: Math.min(x1, width - x2) / width < AT_THE_SIDE,
  }
}

export function directionFit({ x, y, foot }: Place, direction: Direction): number {
  const fits: Record<Direction, number> = {
    left: 0.5 - x,
    right: x - 0.5,
    top: 0.5 - y,
    bottom: y - 0.5,
    middle: -2 * Math.abs(x - 0.5),
    front: foot / 2,
    back: -foot / 2,
  }
  return fits[direction]
}

/** Zero when just `rank` of the rivals lie further in that direction; one less for each place off, down to -2. */
export function orderFit(place: Place, rivals: Place[], rank: number, from: Direction): number {
  const ahead = rivals.filter((rival) => directionFit(rival, from) > directionFit(place, from) + LEVEL)
  return 0 - Math.min(2, Math.abs(ahead.length - rank))
}

/** Zero when no rival lies further in that direction, and -1 when one surely of its kind does. The middle needs one on each side. */
export function extremeFit(place: Place, rivals: (Place & { likeness: number })[], direction: Direction): number {
  const beyond = (side: Direction): number =>
    rivals
      .filter((rival) => directionFit(rival, side) > directionFit(place, side) + LEVEL)
      .reduce((most, { likeness }) => Math.max(most, likeness), 0)
  return direction === 'middle' ? Math.min(beyond('left'), beyond('right')) - 1 : 0 - beyond(direction)
}

/** 1 on the named side of the landmark and -1 on the other. The landmark itself is not what is asked for. */
export function relationFit(place: Place, landmark: Place, bearing: Bearing): number {
  if (place === landmark) return -2
  const offsets: Record<Bearing, number> = {
    left: landmark.x - place.x,
    right: place.x - landmark.x,
    above: landmark.y - place.y,
    below: place.y - landmark.y,
    behind: landmark.foot - place.foot,
    before: place.foot - landmark.foot,
    near: 0,
  }
  return Math.sign(offsets[bearing])
}
