import { keysBeside } from '../language/keyboard.ts'
import type { Skipped } from './skips.ts'

/** Shorter words turn into others too easily. */
const LONG_WORD = /(?<![\p{L}'’])[A-Za-z]{4,}(?![\p{L}'’])/gu
/** From so many long words on, an expression gets two slips. */
const WORDS_FOR_TWO = 4

/** A neighbouring key, or a letter dropped, doubled or swapped with the next. The first letter stays, as it mostly does. */
function slipsOf(word: string): string[] {
  return [...word].flatMap((letter, at) => {
    const [before, after] = [word.slice(0, at), word.slice(at + 1)]
    const middles = at === 0 ? [] : [...keysBeside(letter), '', letter + letter]
    const swapped = at === 0 ? word : before + after.slice(0, 1) + letter + after.slice(1)
    return [...middles.map((middle) => before + middle + after), swapped].filter((slip) => slip !== word)
  })
}

/** One or two slips of the keyboard. None makes a word that `isWord` knows, since that would change the meaning. */
export function withTypos(
  expression: string,
  random: () => number,
  isWord: (word: string) => boolean,
): string | Skipped {
  const words = [...expression.matchAll(LONG_WORD)]
    .map(({ 0: word, index }) => ({ word, index, slips: slipsOf(word).filter((slip) => !isWord(slip.toLowerCase())) }))
    .filter(({ slips }) => slips.length > 0)
  if (words.length === 0) return { skip: 'short-words' }
  const count = words.length >= WORDS_FOR_TWO ? 2 : 1
  const chosen = Array.from({ length: count }, () => words.splice(Math.floor(random() * words.length), 1)).flat()
  // From the end, so that the earlier places stay true.
  return chosen
    .sort((a, b) => b.index - a.index)
    .reduce(
      (text, { word, index, slips }) =>
        text.slice(0, index) + slips[Math.floor(random() * slips.length)] + text.slice(index + word.length),
      expression,
    )
}
