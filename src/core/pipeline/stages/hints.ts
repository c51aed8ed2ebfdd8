import { area, type Box } from '../../geometry/box.ts'
import { placeOf } from './placement.ts'

/** Of the picture's side. Two objects that are nearer than this are not told apart by their place. */
const APART = { across: 0.06, down: 0.15 }
/** A ratio of areas that anyone would see. */
const LARGER = 2
const PLACES_IN_ROW = ['second', 'third', 'fourth', 'fifth']
const MOST_HINTS = 3

export interface Lookalike {
  box: Box
  /** Its colour, where a model is sure of it. */
  hue: string | undefined
  /** The likeliest, sure or not. */
  likeliest: string
}

function placeInRow(own: number, others: number[]): string | false {
  if (others.some((other) => Math.abs(other - own) < APART.across)) return false
  const before = others.filter((other) => other < own).length
  const after = others.length - before
  if (before === 0 || after === 0) return before === 0 ? 'on the left' : 'on the right'
  if (before === 1 && after === 1) return 'in the middle'
  const place = PLACES_IN_ROW[Math.min(before, after) - 1]
  return place !== undefined && `${place} from the ${before <= after ? 'left' : 'right'}`
}

/** Words that are true of this object and of none of the others, the plainest first. */
export function hintsFor(own: Lookalike, others: Lookalike[], picture: Box): string[] {
  const { x, y } = placeOf(own.box, picture)
  const places = others.map(({ box }) => placeOf(box, picture))
  const hints = [
    placeInRow(
      x,
      places.map((other) => other.x),
    ),
    places.every((other) => other.y - y >= APART.down) && 'at the top',
    places.every((other) => y - other.y >= APART.down) && 'at the bottom',
    others.every(({ likeliest }) => likeliest !== own.hue) && own.hue,
    others.every(({ box }) => area(own.box) >= LARGER * area(box)) && 'largest',
    others.every(({ box }) => area(box) >= LARGER * area(own.box)) && 'smallest',
  ]
  return hints.filter((hint) => typeof hint === 'string').slice(0, MOST_HINTS)
}
