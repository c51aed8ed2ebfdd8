import english from './english.json' with { type: 'json' }
import { keysBeside } from './keyboard.ts'
import * as lexicon from './lexicon.ts'
import { QUALITIES, SIGHTS } from './sights.ts'
import { wordsOf } from './words.ts'

const { DIRECTIONS, COLOURS, SIZES, ORDINALS, PLACES, RELATIONS, PEOPLE, WORN, LINKING_VERBS, PORTIONS } = lexicon

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz']
const SHORTEST = 3
/** No word is longer, and the search grows with the length. */
const LONGEST = 20
/** From this length on, a word is still itself with any one letter wrong. */
const DISTINCT = 5

/** Short forms, and slips that are words themselves but never the ones meant. */
const SHORTHAND = new Map(
  'rt:right lt:left btm:bottom blk:black wht:white let:left whit:white shit:shirt siting:sitting'
    .split(' ')
    .map((pair) => pair.split(':') as [string, string]),
)
/** The word list has no names, and no contractions without their apostrophe. */
const UNLISTED = lexicon.wordSet(
  'isn isnt doesn doesnt dont didn aren arent thats whos hes shes theres infront asian camo',
)

/** Words by how likely they are to be meant. */
interface Vocabulary {
  steering: ReadonlySet<string>
  seen: ReadonlySet<string>
  common: ReadonlySet<string>
  rare: ReadonlySet<string>
}

let vocabulary: Vocabulary | undefined

/** Made when first needed, since most processes read no expression. */
function wordLists(): Vocabulary {
  vocabulary ??= {
    steering: new Set([...Object.values(DIRECTIONS), COLOURS, ORDINALS.keys()].flatMap((words) => [...words])),
    seen: new Set([
      ...[SIZES, PLACES, RELATIONS, PEOPLE, WORN, LINKING_VERBS, PORTIONS, QUALITIES].flatMap((words) => [...words]),
      ...[lexicon.FUNCTION_WORDS, lexicon.PHRASE_BREAKS, lexicon.PARTLY_SEEN].flatMap((words) => [...words]),
      ...[...SIGHTS].flatMap((word) => [word, /(?:s|sh|ch|x)$/.test(word) ? `${word}es` : `${word}s`]),
    ]),
    common: lexicon.wordSet(english.common),
    rare: lexicon.wordSet(english.rare),
  }
  return vocabulary
}

function isWord(word: string): boolean {
  return UNLISTED.has(word) || Object.values(wordLists()).some((words) => words.has(word))
}

const isUsual = (word: string): boolean => wordLists().steering.has(word) || wordLists().seen.has(word)

/** What was meant, if a letter was doubled, swapped with the next or dropped, or a neighbouring key was hit. */
function beforeSlip(word: string): string[] {
  const cuts = Array.from({ length: word.length + 1 }, (_, at) => [word.slice(0, at), word.slice(at)] as const)
  return [
    cuts.flatMap(([head, tail]) => (tail[0] === head.at(-1) ? head + tail.slice(1) : [])),
    cuts.map(([head, tail]) => head + tail.slice(1, 2) + tail.slice(0, 1) + tail.slice(2)),
    cuts.flatMap(([head, tail]) => LETTERS.map((letter) => head + letter + tail)),
    cuts.flatMap(([head, tail]) => (tail ? keysBeside(tail.charAt(0)) : []).map((key) => head + key + tail.slice(1))),
  ].flat()
}

/** The same for any letter that is wrong or too many, as in a word that was spelt by ear. */
function beforeMistake(word: string): string[] {
  if (word.length < DISTINCT) return []
  return [...word].flatMap((_, at) => ['', ...LETTERS].map((letter) => word.slice(0, at) + letter + word.slice(at + 1)))
}

/** Of a word that no list has. Undefined where nothing is near. */
function meantBy(word: string): string | undefined {
  if (!/^[a-z]+$/.test(word) || word.length < SHORTEST || word.length > LONGEST) return undefined
  const { steering, common } = wordLists()
  const slips = beforeSlip(word)
  // The first letter is seldom the wrong one.
  const likely = slips.filter((one) => one[0] === word[0])
  const joined = [...word]
    .map((_, at) => [word.slice(0, at), word.slice(at)])
    .find(
      (halves) => halves.every((half) => half.length > 1 && isUsual(half)) && halves.some((half) => steering.has(half)),
    )
  return (
    likely.find((one) => steering.has(one)) ??
    likely.find((one) => isUsual(one) && !lexicon.FUNCTION_WORDS.has(one)) ??
    likely.find(isUsual) ??
    joined?.join(' ') ??
    slips.find((one) => isUsual(one) && one.length >= DISTINCT) ??
    beforeMistake(word).find((one) => isUsual(one) && one[0] === word[0]) ??
    likely.find((one) => common.has(one) && one.length > SHORTEST) ??
    likely.find((one) => isWord(one) && one.length > DISTINCT)
  )
}

/** Several words are odd, and none is an everyday English one or a slip of that. */
function isForeign(words: string[]): boolean {
  const odd = words.filter((word) => /\D/.test(word) && !isWord(word))
  if (odd.length < 2 || words.some((word) => word.length >= SHORTEST && isUsual(word))) return false
  return !odd.some((word) => word.length > SHORTEST && isUsual(meantBy(word) ?? ''))
}

/** Quoted text, and a word that has a digit, an accent or an apostrophe, are matched whole so as to be passed over. */
const PIECE = /["“][^"”]*["”]|[\p{L}\p{N}'’]+/gu

export interface Respelt {
  text: string
  mended: [typed: string, meant: string][]
}

/** Mends the words that English lacks. Names, quotations and other languages stay as they are. */
export function respell(query: string): Respelt {
  const mended: Respelt['mended'] = []
  if (isForeign(wordsOf(query))) return { text: query, mended }
  const isShouted = query === query.toUpperCase()
  const text = query.replace(PIECE, (typed, at) => {
    const word = typed.toLowerCase()
    const isName = at > 0 && !isShouted && word !== typed
    const meant = isName ? undefined : (SHORTHAND.get(word) ?? (isWord(word) ? undefined : meantBy(word)))
    if (meant) mended.push([typed, meant])
    return meant ?? typed
  })
  return { text, mended }
}
