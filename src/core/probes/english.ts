import { COLOURS, FUNCTION_WORDS, PEOPLE, RELATIONS, SIZES, WORN, wordSet } from '../language/lexicon.ts'
import { directionOf, wordsOf } from '../language/words.ts'

/** Small words and sides of the larger languages in Latin letters, where English has no such word. */
const FOREIGN = wordSet(`
  der das dem den ein eine einem mit und auf im vom links rechts linke linken rechte rechten
  le les une des du avec dans sur gauche droite
  el los las una del con izquierda derecha esquerda direita uma
  il della sulla sinistra destra het een kiri kanan yang`)

/** English list words that those languages have too. */
const SHARED = wordSet('a an in on no me i o s t w he her his as is was am to or at if we so all can out top side')

const LISTS = [FUNCTION_WORDS, COLOURS, PEOPLE, WORN, RELATIONS, SIZES]

export function isListed(word: string): boolean {
  return directionOf(word) !== undefined || LISTS.some((list) => list.has(word))
}

const isEnglishWord = (word: string): boolean => isListed(word) && !SHARED.has(word)

/** Tells English expressions among these. One whose words do not tell, such as "zebra", is taken to be as most others are. */
export function englishAmong(expressions: readonly string[]): (expression: string) => boolean {
  const isUsual = 2 * expressions.filter((text) => wordsOf(text).some(isEnglishWord)).length >= expressions.length
  return (expression) => {
    if (/[^\P{L}\p{Script=Latin}]/u.test(expression)) return false
    const words = wordsOf(expression)
    const english = words.filter(isEnglishWord).length
    const foreign = words.filter((word) => FOREIGN.has(word) || /[^a-z\d]/.test(word)).length
    return english === foreign ? isUsual : english > foreign
  }
}
