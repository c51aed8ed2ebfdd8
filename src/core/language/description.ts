import { parseExpression } from './expression.ts'
import { FUNCTION_WORDS, ORDINALS, PLACES, RELATIONS, SIZES, wordSet } from './lexicon.ts'
import { QUALITIES, SIGHTS } from './sights.ts'
import { respell } from './spelling.ts'
import { directionOf, wordsOf } from './words.ts'

const LINKS = wordSet('wearing wears dressed colored coloured color colour')
/** With the comparatives, these set the target against the others. */
const CONTRASTS = wordSet(`
  not no without other another only last more less least main lone alone whole entire full different off out`)
const COMPARATIVE = /^(?:young|old|dark|light|bright|fatt|thinn|wid|empti|full)er$|^\w{3,}est$/

const isAdjective = (word: string): boolean =>
  QUALITIES.has(word) || (/(?:ed|ing|y|ish|ful|less)$/.test(word) && !SIGHTS.has(word))

function singlesOut(word: string): boolean {
  return (
    [SIZES, ORDINALS, PLACES, CONTRASTS].some((list) => list.has(word)) ||
    // "Holding" and "riding" describe, as "tank top" does.
    (RELATIONS.has(word) && !word.endsWith('ing')) ||
    (directionOf(word) !== undefined && word !== 'top') ||
    COMPARATIVE.test(word) ||
    /\d/.test(word)
  )
}

/**
 * The words that say what the target looks like, beside its noun. Null for an expression that also places it, counts or
 * compares, and so means one object however many look alike.
 */
export function descriptionIn(query: string): string[] | null {
  const { subject, directions, relation, partial } = parseExpression(query)
  const names = subject?.split(' ') ?? []
  // "Wine glass" is one noun, and "striped chair" is not.
  const noun = names.filter((word, at) => at === names.length - 1 || !(singlesOut(word) || isAdjective(word)))
  const words = wordsOf(respell(query).text).filter((word) => !noun.includes(word))
  if (directions.length > 0 || relation || partial || words.some(singlesOut)) return null
  return words.filter((word) => !FUNCTION_WORDS.has(word) && !LINKS.has(word))
}
