import {
  COLOURS,
  DIRECTIONS,
  type Direction,
  FUNCTION_WORDS,
  HUES,
  LINKING_VERBS,
  ORDINALS,
  PLACES,
  RELATIONS,
  SIZES,
} from './lexicon.ts'

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
}

export function directionOf(word: string): Direction | undefined {
  return (Object.keys(DIRECTIONS) as Direction[]).find((direction) => DIRECTIONS[direction].has(word))
}

export function hueOf(word: string): string | undefined {
  return HUES.find((hue) => hue === (word === 'grey' ? 'gray' : word))
}

const NAME_NOTHING = [FUNCTION_WORDS, LINKING_VERBS, RELATIONS, PLACES, COLOURS, SIZES, ORDINALS]

export function isContentWord(word: string): boolean {
  return /\p{L}/u.test(word) && !directionOf(word) && !NAME_NOTHING.some((words) => words.has(word))
}

/** The words that may name an object, each once, in order. */
export function contentWords(text: string): string[] {
  return [...new Set(wordsOf(text).filter(isContentWord))]
}
