import {
  COLOURS,
  LINKING_VERBS,
  ORDINALS,
  PEOPLE,
  PHRASE_BREAKS,
  PLACES,
  PORTIONS,
  RELATIONS,
  WORN,
  wordSet,
} from './lexicon.ts'
import { directionOf, isContentWord } from './words.ts'

/** Words of the other lists that also name a thing, as they do in "the red lighter" and not in "the lighter dog". */
const ALSO_NOUNS = wordSet('orange lighter light clock can camera screen frame picture photo')

const MORE_PEOPLE = wordSet(`
  anyone police policeman policewoman granny server waiter waitress worker student doctor nurse passenger pedestrian
  referee ref ump hitter batsman athlete skiier boarder cyclist motorcyclist jockey infant son daughter wife husband`)

/** Ends of a noun phrase that the shared list lacks. */
const MORE_BREAKS = wordSet(`
  no not doesn isn infront almost nearly fully totally halfway cut made worn held seen rode ridden we you i it`)

/** In "closest to the camera" and "left of picture" these name no object. */
export const THE_VIEW: RegExp = /^(?:camera|screen|frame|picture|photo)$/

/** Like what is worn, these stand for their owner when said alone. */
const LIMBS = wordSet('arm arms hand hands elbow leg legs shoulder')

const DETERMINERS = wordSet('the a an my this that')
const STAND_INS = wordSet('one ones thing object item')
const DESCRIBES_AN_ANIMAL = wordSet('baby adult male female mother mom')

export function isPerson(word: string): boolean {
  return PEOPLE.has(word) || MORE_PEOPLE.has(word)
}

const isWorn = (word: string): boolean => (WORN.has(word) || LIMBS.has(word)) && !directionOf(word)
const isNoun = (word: string): boolean =>
  isPerson(word) || isWorn(word) || (isContentWord(word) && !STAND_INS.has(word))
const isPlacing = (word: string): boolean =>
  directionOf(word) !== undefined ||
  [PLACES, ORDINALS, DETERMINERS].some((list) => list.has(word) && !ALSO_NOUNS.has(word))

/** The words up to where those about other things begin. */
function firstPhrase(words: string[]): string[] {
  const phrase: string[] = []
  for (const [at, word] of words.entries()) {
    const before = words[at - 1] ?? ''
    if (word === 'of' && (PORTIONS.has(before) || before === 'one' || before === 'out')) {
      phrase.length = 0
      continue
    }
    const hasNoun = phrase.some(isNoun)
    const hasThing = hasNoun || phrase.some((each) => ALSO_NOUNS.has(each) && !COLOURS.has(each))
    const joinsAdjectives = word === 'and' && !hasThing
    const isVerb = LINKING_VERBS.has(word) || (hasNoun && /[a-z]{2}(?:ing|[^e]ed)$/.test(word))
    const isBreak = PHRASE_BREAKS.has(word) || MORE_BREAKS.has(word) || RELATIONS.has(word) || isVerb
    if (isBreak && !joinsAdjectives && (word === 'not' || !phrase.every(isPlacing))) break
    if (word === 'clock' && /^(?:o|\d+)$/.test(before)) continue
    if (hasNoun && directionOf(word)) break
    if (!isBreak) phrase.push(word)
  }
  return phrase
}

/** The noun for what the words are about, with the noun before it, as in "wine glass". */
export function subjectOf(words: string[]): string | undefined {
  const phrase = firstPhrase(words)
  const nouns = phrase.filter(isNoun)
  const ending = phrase.findLast((word) => !isPlacing(word)) ?? ''
  const isBareColour = COLOURS.has(ending) && (words.length === 1 || (nouns.length > 0 && ending !== 'light'))
  const isTheView = THE_VIEW.test(ending) && words[words.indexOf(ending) - 1] === 'of'
  if (ALSO_NOUNS.has(ending) && !isBareColour && !isTheView && !nouns.some(isPerson)) nouns.push(ending)
  const last = nouns.at(-1)
  if (last === undefined) return undefined
  const person = nouns.findLast(isPerson)
  if (person && (person === last || isWorn(last) || !DESCRIBES_AN_ANIMAL.has(person))) return person
  // "Blue shirt" is whoever has it on, and "the blue shirt" is the shirt.
  if ((isWorn(last) || isWorn(nouns[0] as string)) && !DETERMINERS.has(words[0] ?? '')) return 'person'
  return nouns.slice(-2).join(' ')
}
