import { COLOURS, ORDINALS, RELATIONS } from './lexicon.ts'
import { directionOf, wordsOf } from './words.ts'

export const WORDINGS = ['position', 'colour', 'order', 'relation'] as const
export type Wording = (typeof WORDINGS)[number]

/** The ways in which an expression singles out its target, by word lists; several or none may apply. */
export function wordingOf(expression: string): Wording[] {
  const words = wordsOf(expression)
  const isRelative = (index: number): boolean => words[index + 1] === 'of'
  const tests: Record<Wording, (word: string, index: number) => boolean> = {
    position: (word) => directionOf(word) !== undefined || word === 'corner',
    colour: (word) => COLOURS.has(word),
    order: (word) => ORDINALS.has(word) || word === 'last',
    relation: (word, index) => RELATIONS.has(word) || (directionOf(word) !== undefined && isRelative(index)),
  }
  return WORDINGS.filter((wording) => words.some(tests[wording]))
}
