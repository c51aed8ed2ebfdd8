import { DIRECTIONS, ORDINALS } from './lexicon.ts'
import { wordsOf } from './words.ts'

const anyOf = (words: Iterable<string>): string => `(?:${[...words].join('|')})`
const { left, right, middle } = DIRECTIONS

const SIDE = anyOf([...left, ...right, 'lefty', 'righty'])
const PLACE = anyOf([SIDE, ...middle, ...ORDINALS.keys()])
const BESIDE = new RegExp(
  `\\b(?:(?:on|at|to) )?(?:the )?${SIDE} (?:side )?of\\b(?! (?:the )?(?:pic|photo|image|screen|frame))`,
  'g',
)
const BEFORE = anyOf('far very most upper lower top bottom front back'.split(' '))
const AFTER = anyOf('most hand side corner edge top bottom front back'.split(' '))
const PLACING = new RegExp(
  `\\b(?:(?:on|at|in|to|from) )?(?:(?:the|our|your) )?(?:${BEFORE} )*${PLACE}(?: ${AFTER})*(?: of (?:the )?(?:pic\\w*|photo\\w*|image|screen|frame))?\\b`,
  'g',
)

/** The expression without its sides and places in a row, which a model that matches words to a box cannot judge. It may be empty. */
export function appearanceOf(expression: string): string {
  const text = wordsOf(expression).join(' ')
  const rest = text.replace(BESIDE, 'next to').replace(PLACING, '')
  return rest === text ? expression : wordsOf(rest).join(' ')
}
