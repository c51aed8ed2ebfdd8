import { COLOURS, DIRECTIONS, ORDINALS, RELATIONS } from './lexicon.ts'
import { wordsOf } from './words.ts'

export const WORDINGS = ['position', 'colour', 'order', 'relation'] as const
export type Wording = (typeof WORDINGS)[number]

const DIRECTION_WORDS = new Set(Object.values(DIRECTIONS).flatMap((words) => [...words]))
const WORDS: Record<Wording, Iterable<string>> = {
  position: [...DIRECTION_WORDS, 'corner'],
  colour: COLOURS,
  order: [...ORDINALS.keys(), 'last'],
  relation: RELATIONS,
}

// Each kind is a bit, since whole datasets pass through here.
const bitOf = (wording: Wording): number => 1 << WORDINGS.indexOf(wording)
const BITS = new Map<string, number>()
for (const wording of WORDINGS)
  for (const word of WORDS[wording]) BITS.set(word, (BITS.get(word) ?? 0) | bitOf(wording))
const BY_BITS = Array.from({ length: 2 ** WORDINGS.length }, (_, bits) => WORDINGS.filter((kind) => bits & bitOf(kind)))

/** The ways in which an expression singles out its target, by word lists; several or none may apply. */
export function wordingOf(expression: string): readonly Wording[] {
  let [bits, previous] = [0, '']
  for (const word of wordsOf(expression)) {
    bits |= word === 'of' && DIRECTION_WORDS.has(previous) ? bitOf('relation') : 0
    bits |= BITS.get(word) ?? 0
    previous = word
  }
  return BY_BITS[bits] ?? []
}
