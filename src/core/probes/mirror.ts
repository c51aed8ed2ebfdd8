import { wordSet } from '../language/lexicon.ts'
import { wordsOf } from '../language/words.ts'
import type { Skip, Skipped } from './skips.ts'

const PLACE = 'top|bottom|upper|lower|far|front|back|mid|middle|on|the|to|from|most|side|hand|corner'
/** "Left" and "right", also where they are run together with a word of place, as in "leftmost" and "topright". */
const SIDE = new RegExp(`(?<=\\b(?:${PLACE})?)(?:left|right)(?=(?:${PLACE})?\\b)`, 'gi')

/** Words that hold a side's letters, or are one slip from them, and mean something else. */
const NO_SIDES = wordSet(`
  bright brighter brightest brightly upright alright copyright leftover leftovers light night eight tight might sight
  fight lift loft lent`)
const SHORT_SIDES = wordSet('l r lt rt lf lh rh lhs rhs lft rgt rght rite rig righ ri le lef let leff lefty righty')

const BODY = 'hands?|arms?|legs?|foot|feet|shoulders?|knees?|elbows?|wrists?|ears?|eyes?|hips?|paws?|wings?'
const AFTER_JUST =
  'next|behind|in ?front|above|below|under|beneath|beside|by\\b|there|here|before|after|near|over|up\\b|against|between|on top|at the|in the (?:middle|cent)'
const BEFORE_SIDE =
  'the|on|to|at|in|from|far|top|bottom|upper|lower|front|back|middle|cent(?:er|re)|very|most|our|your|of'

const RULES: [Skip, RegExp][] = [
  [
    'clock',
    /\b(?:o ?clock|\d+ ?(?:o ?c\w*|pm|am|00|30)|(?:counter|anti)?clockwise|(?:north|south)? ?(?:east|west))\b|\b(?:at|about|around) (?:1[01]|[1-9])$/,
  ],
  [
    'own-side',
    new RegExp(
      `\\b(?:his|her|its|their|s|stage) (?:own )?(?:left|right)\\b|\\b(?:left|right) (?:handed|field\\w*|(?:${BODY})\\b(?! (?:side|corner|edge|pic|photo|image)))`,
    ),
  ],
  [
    'other-sense',
    new RegExp(
      `(?<!\\b(?:${BEFORE_SIDE}) )\\bright (?:${AFTER_JUST})|\\b(?:all|thats|not) right\\b|\\bright side up\\b|\\bleft (?:over|open|out)\\b`,
    ),
  ],
  [
    'writing',
    /\b(?:says?|saying|reads?|reading (?!a|the)|written|writing|words?|letters?|lettering|text|numbers?|numbered|num|logo|labell?ed|labels?|titled?|named|marked|printed|spell\w*)\b|\b(?!(?:1st|2nd|3rd|\dth)\b)[a-z]*\d+[a-z]*\b(?! (?:from|to|of)\b)/,
  ],
]

const ORDINAL = /\b(?:first|second|third|fourth|fifth|sixth|last|1st|2nd|3rd|\dth)\b/
const COUNTED_FROM = /\b(?:top|bottom|front|back|down|up|closest|nearest|base|baseman)\b/

/** Whether one letter more, less, other or swapped makes the word a side. */
function isNearSide(word: string): boolean {
  return ['left', 'right'].some((side) => {
    let start = 0
    while (start < side.length && word[start] === side[start]) start++
    const [rest, wanted] = [word.slice(start), side.slice(start)]
    const swapped = rest.slice(1, 2) + rest.slice(0, 1) + rest.slice(2)
    return [rest.slice(1), swapped].includes(wanted) || [rest, rest.slice(1)].includes(wanted.slice(1))
  })
}

function isUnclearSide(word: string): boolean {
  if (NO_SIDES.has(word) || word.search(SIDE) >= 0) return false
  return SHORT_SIDES.has(word) || /left|right/.test(word) || isNearSide(word)
}

function opposite(side: string): string {
  const other = side.toLowerCase() === 'left' ? 'right' : 'left'
  if (side === side.toUpperCase()) return other.toUpperCase()
  return side === side.toLowerCase() ? other : other.charAt(0).toUpperCase() + other.slice(1)
}

/** The expression for the mirrored image. */
export function mirrored(expression: string): string | Skipped {
  const words = wordsOf(expression)
  const text = words.join(' ')
  const [skip] = RULES.find(([, pattern]) => pattern.test(text)) ?? []
  if (skip) return { skip }
  if (/["“”#]/.test(expression)) return { skip: 'writing' }
  if (words.some(isUnclearSide)) return { skip: 'unclear-side' }
  // People count from the left unless they say otherwise.
  if (ORDINAL.test(text) && text.search(SIDE) < 0 && !COUNTED_FROM.test(text)) return { skip: 'counting' }
  return expression.replace(SIDE, opposite)
}
