import { appearanceOf } from './appearance.ts'
import { BIG, type Direction, ORDINALS, PARTLY_SEEN, SMALL } from './lexicon.ts'
import { respell } from './spelling.ts'
import { subjectOf, THE_VIEW } from './subject.ts'
import { directionOf, wordsOf } from './words.ts'

export type Bearing = 'left' | 'right' | 'above' | 'below' | 'behind' | 'before' | 'near'

/** What an expression says, as far as word order and word lists can tell. */
export interface ParsedExpression {
  /** The noun for the target itself; null where none is said, as in "the red one". */
  subject: string | null
  /** What a model is to match with a box: the words without their slips, sides and places in a row. */
  appearance: string
  /** Where the target is in the image. */
  directions: Direction[]
  /** "Second from the left" is place 1 from `left`. */
  order: { place: number; from: Direction } | null
  /** Where the target is, seen from another object. */
  relation: { bearing: Bearing; landmark: string } | null
  size: 'big' | 'small' | null
  /** It is said to be cut off, or in a corner. */
  partial: boolean
}

const BEARINGS: [RegExp, Bearing][] = [
  [/\bleft (?:side )?of\b/, 'left'],
  [/\bright (?:side )?of\b/, 'right'],
  [/\b(?:on top of|above|atop)\b/, 'above'],
  [/\b(?:under|underneath|beneath|below)\b/, 'below'],
  [/\b(?:behind|in back of)\b/, 'behind'],
  [/\b(?:in ?front of)\b/, 'before'],
  [/\b(?:next to|beside|near|by|(?:closest|nearest|close|closer) to|nearest(?= the))\b/, 'near'],
]

/** Hours on a clock face laid over the image. */
const HOURS: Direction[][] = [
  ['top'],
  ['top', 'right'],
  ['top', 'right'],
  ['right'],
  ['bottom', 'right'],
  ['bottom', 'right'],
  ['bottom'],
  ['bottom', 'left'],
  ['bottom', 'left'],
  ['left'],
  ['top', 'left'],
  ['top', 'left'],
]
const CLOCK = /\b(1[0-2]|[1-9]) ?(?:o ?clock|00|pm|am)\b/

/** "Back" and "top" also name a part of the body and a garment. */
const NOT_A_DIRECTION =
  /\b(?:(?:his|her|its|their|with) backs?|backs? (?:to|turned|facing|of)|(?:tank|red|blue|green|white|black|pink|yellow|purple|striped) top(?! (?:left|right))|(?:facing|looking|pointing)(?: to)?(?: the)? (?:left|right)|(?:his|her) (?:left|right) (?:hand|arm|leg)|f[au]rthe(?:r|st)(?= (?:to |on )?(?:the )?(?:left|right)))\b/g

function splitRelation(text: string): { own: string; relation: ParsedExpression['relation'] } {
  const [first] = BEARINGS.flatMap(([pattern, bearing]) => {
    const match = pattern.exec(text)
    const landmark =
      match &&
      subjectOf(
        text
          .slice(match.index + match[0].length)
          .trim()
          .split(' '),
      )
    return match && match.index > 0 && landmark && !THE_VIEW.test(landmark)
      ? [{ at: match.index, bearing, landmark }]
      : []
  }).sort((a, b) => a.at - b.at)
  return first
    ? { own: text.slice(0, first.at), relation: { bearing: first.bearing, landmark: first.landmark } }
    : { own: text, relation: null }
}

export function parseExpression(query: string): ParsedExpression {
  const { text } = respell(query)
  const words = wordsOf(text)
  const { own, relation } = splitRelation(words.join(' '))
  const placing = own.replace(NOT_A_DIRECTION, '').split(' ')
  const hour = CLOCK.exec(own)?.[1]
  const directions = [
    ...new Set([
      ...placing.flatMap((word) => directionOf(word) ?? []),
      ...(hour ? (HOURS[Number(hour) % 12] ?? []) : []),
    ]),
  ]
  if (relation === null && placing.includes('behind')) directions.push('back')
  const ordinalAt = placing.findIndex((word) => (ORDINALS.get(word) ?? 0) > 0)
  const from = placing.slice(ordinalAt).map(directionOf).find(Boolean)
  const order = ordinalAt >= 0 && from ? { place: ORDINALS.get(placing[ordinalAt] as string) as number, from } : null
  // "Man with a small dog" says nothing of the man's size.
  const opening = own.split(/ (?:with|in|on|holding|wearing) /, 1)[0]?.split(' ') ?? []
  const says = (list: ReadonlySet<string>, among = opening): boolean => among.some((word) => list.has(word))
  const subject = subjectOf(words) ?? null
  const read: ParsedExpression = {
    subject,
    appearance: appearanceOf(text) || 'person',
    size: says(BIG) ? 'big' : says(SMALL) ? 'small' : null,
    partial: says(PARTLY_SEEN, placing),
    directions: directions.filter((direction) => direction !== order?.from),
    order,
    relation,
  }
  if (/^\S* ?shorte(?:r|st)\b/.test(own)) read.size ??= 'small'
  if (directions.length > 0) return read
  if (words.includes('between')) read.directions = ['middle']
  // People count from the left, unless they speak of a side of something else.
  else if (ordinalAt >= 0 && relation?.bearing !== 'left' && relation?.bearing !== 'right')
    read.order = { place: ORDINALS.get(placing[ordinalAt] as string) as number, from: 'left' }
  return read
}
