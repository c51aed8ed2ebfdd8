import { subjectOf } from '../language/subject.ts'
import { wordsOf } from '../language/words.ts'

/** With fewer expressions, a subject that is named once says nothing against it. */
const MANY = 2000
const RARE = 3
/** "Hot dog" is named at least a tenth as often as "dog", and "wooden chair" is not, beside "chair". */
const COMPOUND = 0.1

/** Finds an expression's subject. Word lists mistake some words for nouns, and a dataset's other subjects tell which. */
export function subjectsAmong(expressions: readonly string[]): (expression: string) => string | undefined {
  const bySubject = Map.groupBy(expressions, (text) => subjectOf(wordsOf(text)))
  const count = (subject: string | undefined): number => bySubject.get(subject)?.length ?? 0
  return (expression) => {
    const found = subjectOf(wordsOf(expression))
    if (!found || expressions.length < MANY) return found
    const [last, first] = found.split(' ').reverse()
    const isCompound = count(found) >= RARE && count(found) >= COMPOUND * count(last)
    return isCompound ? found : [last, first].find((word) => word && count(word) >= RARE)
  }
}
