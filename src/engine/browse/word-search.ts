import type { SampleFilter } from '../../contract/filter.ts'
import { traitsOfReply } from '../../core/answers/reply-traits.ts'
import type { Database } from '../store/database.ts'
import { repliesOf, tracesMatching } from '../store/filter-facts.ts'
import { type SampleColumns, searchable } from './sample-columns.ts'

interface Term {
  /** Words between spaces. */
  text: string
  isPhrase: boolean
  isNegated: boolean
}

/** Words, "quoted phrases" and -either of them. Other signs only separate words, so no search is a syntax error. */
function termsOf(search: string): Term[] {
  return [...search.matchAll(/(-?)(?:["“”]([^"“”]*)["“”]?|([^\s"“”]+))/g)]
    .map(([, minus, phrase, word]) => ({
      text: searchable(phrase ?? word ?? ''),
      isPhrase: phrase !== undefined,
      isNegated: minus === '-',
    }))
    .filter(({ text }) => text.trim() !== '')
}

/** 1 for each row whose expression fails the search. A bare word matches the start of a word, to suit typing. */
export function expressionMisses({ words }: SampleColumns, search: string): Uint8Array {
  const misses = new Uint8Array(words.length)
  for (const { text, isPhrase, isNegated } of termsOf(search)) {
    const wanted = isPhrase ? text : text.trimEnd()
    for (let row = 0; row < words.length; row++) {
      if (!misses[row] && (words[row] as string).includes(wanted) === isNegated) misses[row] = 1
    }
  }
  return misses
}

/** 1 for each row whose reply opens otherwise, or is not so long. It reads every reply. */
export function replyMisses(db: Database, samples: SampleColumns, runId: number, filter: SampleFilter): Uint8Array {
  const { opening = '', replyOver = -1 } = filter
  const start = searchable(opening)
  const misses = new Uint8Array(samples.ids.length).fill(1)
  samples.eachRow(repliesOf(db, runId, undefined), (row, [, reply]) => {
    const own = traitsOfReply(reply)
    if (own.words > replyOver && (!opening || ` ${own.opening ?? ''} `.startsWith(start))) misses[row] = 0
  })
  return misses
}

/** 1 for each row whose trace fails the search. Words match whole, in any inflection. */
export function traceMisses(db: Database, samples: SampleColumns, runId: number, search: string): Uint8Array {
  const terms = termsOf(search)
  const misses = new Uint8Array(samples.ids.length)
  for (const isNegated of [false, true]) {
    const query = terms
      .filter((term) => term.isNegated === isNegated)
      .map(({ text }) => `"${text}"`)
      .join(isNegated ? ' OR ' : ' AND ')
    if (!query) continue
    if (!isNegated) misses.fill(1)
    for (const id of tracesMatching(db, runId, query)) misses[samples.rowOf(id)] = isNegated ? 1 : 0
  }
  return misses
}
