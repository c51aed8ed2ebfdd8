import { ANYONE, COLOURS, LINKING_VERBS, PEOPLE, RELATIONS, SIZES, WORN, wordSet } from './lexicon.ts'
import { respell } from './spelling.ts'
import { directionOf, wordsOf } from './words.ts'

const PATTERNS = wordSet('striped stripes stripe plaid checkered checked spotted dots floral pattern patterned')
const WRITING = wordSet('number letter letters word words says written writing logo label text')

const ASPECTS: Record<string, (word: string) => boolean> = {
  'its colours and pattern': (word) => COLOURS.has(word) || PATTERNS.has(word),
  'the age and gender of a person': (word) => PEOPLE.has(word) && !ANYONE.has(word),
  'clothes and hair': (word) => WORN.has(word) && !directionOf(word),
  'what it is doing or holding': (word) => word !== 'wearing' && (LINKING_VERBS.has(word) || /...ing$/.test(word)),
  'what is next to it': (word) => RELATIONS.has(word),
  'its size': (word) => SIZES.has(word),
  'any writing or number on it': (word) => WRITING.has(word) || /^\d+$/.test(word),
}

/** The kinds of thing that an expression asks about, in fixed words that give nothing of the expression away. */
export function aspectsOf(query: string): string[] {
  const words = wordsOf(respell(query).text)
  return Object.entries(ASPECTS).flatMap(([aspect, isAbout]) => (words.some(isAbout) ? [aspect] : []))
}
