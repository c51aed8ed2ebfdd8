import { COLOURS, DIRECTIONS } from './lexicon.ts'

/** Only words that steer the choice, and that no common word resembles by a dropped, doubled or swapped letter. */
const STEERING = [
  ...DIRECTIONS.left,
  'right',
  'bottom',
  'middle',
  'center',
  'front',
  'closest',
  'background',
  'second',
  'behind',
  'woman',
  'person',
  'shirt',
  ...[...COLOURS].filter((colour) => /^(yellow|purple|orange|white)$/.test(colour)),
]

/** Slips that are words themselves. */
const WORDS = new Set(['let', 'font', 'range', 'enter', 'closet', 'rite', 'whit', 'oman', 'perron'])

function slipsOf(word: string): string[] {
  return [...word].flatMap((letter, at) => {
    const [before, after] = [word.slice(0, at), word.slice(at + 1)]
    return [before + after, before + letter + letter + after, before + after.slice(0, 1) + letter + after.slice(1)]
  })
}

const MEANT = new Map(
  STEERING.flatMap((word) =>
    slipsOf(word)
      .filter((slip) => !WORDS.has(slip))
      .map((slip) => [slip, word] as const),
  ),
)

export function respell(word: string): string {
  return MEANT.get(word) ?? word
}
