import type { Answer } from '../answers/read-answer.ts'
import type { Selection } from './trace.ts'

const MAX_CONCEPTS = 20
const MAX_CONCEPT_WORDS = 4

function withoutMarkup(text: string): string {
  return text.replace(/\\(?:boxed|text|textbf|mathbf)\b|[*_`$]/g, '')
}

/** The short noun phrases of a list; sentences and questions around it are dropped. */
export function readConcepts(reply: string): string[] {
  const lines = withoutMarkup(reply).toLowerCase().split('\n')
  const concepts = lines
    .filter((line) => !line.includes('?'))
    .flatMap((line) => line.slice(line.lastIndexOf(':') + 1).split(/[,;，、]/))
    .map((item) => item.replace(/["“”[\]()]/g, '').trim())
    .map((item) => item.replace(/^(?:[-•]|\d+[.)]?)\s+/, '').replace(/^(?:(?:and|or|an?|the) )+|[.!]$/g, ''))
    .filter((item) => /^\p{L}[\p{L}\p{N} '-]*$/u.test(item) && item.split(/ +/).length <= MAX_CONCEPT_WORDS)
    .filter((item) => item !== 'none')
  return [...new Set(concepts)].slice(0, MAX_CONCEPTS)
}

/** The nouns after the last "Look for:". */
export function readWanted(reply: string): string[] {
  const lists = [...withoutMarkup(reply).matchAll(/^\W*look for ?[:：](.*)$/gim)]
  return readConcepts(lists.at(-1)?.[1] ?? '')
}

const ANSWER_LABEL = /\banswer(?:\s+is\b\s{0,3}:?|\s{0,3}[:：=]|"\s?:)/gi

/** What follows each "Answer:", the last first, since a model may correct itself. */
function answersIn(reply: string): string[] {
  const text = withoutMarkup(reply)
  const answers = [...text.matchAll(ANSWER_LABEL)].map((label) => text.slice(label.index + label[0].length))
  return (answers.length > 0 ? answers : [text].filter((whole) => /^\W*\w+\W*$/.test(whole)))
    .map((rest) => rest.replace(/^[\s"'<[({\\#]+/, '').split('\n', 1)[0] as string)
    .reverse()
}

export function readSteps(reply: string): string[] {
  const beforeAnswer = withoutMarkup(reply).replace(/^[#> \t]*(?:(?:final )?answer|look for)\s?[:：].*$/gim, '')
  return beforeAnswer
    .split(/(?:\breasoning step|^[#>\- \t]*step) ?\d+ ?[:.：]/im)
    .slice(1)
    .map((step) => step.replace(/\n[#>\- \t]*$/, '').trim())
    .filter(Boolean)
}

const ITEM = String.raw`(?:(?:candidate|object|box|number|no\.)s?\s*)?#?\[?-?\d+(?:\.\d+)?\]?`
const NUMBER_LIST = new RegExp(String.raw`^${ITEM}(?:\s*(?:,\s*and|,|and|or|&)\s*${ITEM})*`, 'i')

/** `offered` are the valid numbers. Several count only in the generalised form. */
export function readSelection(reply: string, offered: readonly number[], generalised: boolean): Selection {
  const steps = readSteps(reply)
  for (const answer of answersIn(reply)) {
    const list = NUMBER_LIST.exec(answer)?.[0]
    if (list) {
      const chosen = [...new Set(list.match(/-?\d+(?:\.\d+)?/g)?.map(Number))]
      const decided = generalised ? !/\bor\b/i.test(list) : chosen.length === 1
      if (decided && chosen.every((number) => offered.includes(number))) return { outcome: 'chosen', chosen, steps }
      break
    }
    if (/^(?:none|no|null|n\/a)\b/i.test(answer)) return { outcome: 'rejected', chosen: [], steps }
  }
  return { outcome: 'unreadable', chosen: [], steps }
}

/** Null when the reply says neither. */
export function readYesOrNo(reply: string): boolean | null {
  const verdict = answersIn(reply).find((answer) => /^(?:yes|no)\b/i.test(answer))
  return verdict === undefined ? null : /^yes/i.test(verdict)
}

/** Of a model that writes its own boxes. */
export function selectionOf({ boxes, written }: Answer): Selection {
  const lacking = written === undefined ? 'no-answer' : 'unreadable'
  return { outcome: !boxes ? lacking : boxes.length > 0 ? 'chosen' : 'rejected', chosen: [], steps: [] }
}
