import type { Found } from './box-text.ts'
import { splitThinking } from './thinking.ts'

// Which words of a reply are its answer, and which of their boxes.

/** Where the model's turn starts in a decoded chat, by the common templates. */
const MODEL_TURN =
  /^(?:assistant|model)[ \t]*\r?$|^(?:### )?assistant:|\bASSISTANT:|assistant(?=\r?\n)(?<=[.?!>]assistant)|\[\/INST\]|<start_of_turn>model|<\|start_header_id\|>assistant|<\|assistant\|>/gm
const TITLED_TURN = /^(?:### )?Assistant:/gm
const SHORTEST_ECHO = 20

function withoutPrompt(text: string, prompt: string): string {
  const turns = [MODEL_TURN, TITLED_TURN].flatMap((marker) => [...text.matchAll(marker)])
  const own = text.slice(turns.reduce((start, turn) => Math.max(start, turn.index + turn[0].length), 0))
  // Sentence by sentence, since a model may quote a part. Only numbers can be taken for an answer.
  const echoes = prompt.split(/(?<=[.?!])\s+|\n/).map((sentence) => sentence.trim().replace(/[.?!]$/, ''))
  return echoes
    .filter((sentence) => sentence.length >= SHORTEST_ECHO && /[\d[<]/.test(sentence))
    .reduce((rest, sentence) => rest.replaceAll(sentence, ' '), own)
}

/** Such as "Perhaps [10, 20, 30, 40]? No." */
const TAKEN_BACK = /[[(]{1,2}[\d\s.,-]{3,80}[\])]{1,2}\s?[?.,]\s{1,4}(?:wait,? )?no[.,:;!]/gi

/** Without a repeated prompt, the thinking, and what the model takes back at once. */
export function answerIn(text: string, prompt = ''): string {
  const own = withoutPrompt(text, prompt)
  // An answer's tag also ends thinking that was left open.
  const said = splitThinking(own.replace(/<answer>/, (tag) => (own.includes('</think>') ? tag : `</think>${tag}`))).text
  const tagged = said.split('<answer>').at(-1) as string
  return (tagged.split('</answer>')[0] as string).replace(TAKEN_BACK, ' ')
}

const QUOTED = /"[^"\n]{0,200}"|'[^'\n]{0,200}'(?=\s?[:,}])|<[^<>\n]{0,40}>|\n\s{0,8}\d{1,3}[.)]/g
const CORRECTION =
  /\b(no|not|but|actually|rather|instead|wait|sorry|final\w*|answer|correct\w*|refined?|revised?|better|so)\b|[-=]>|[.?!]\s/i
const LONGEST_LABEL = 6

/** Between the items of a list there is only its markup, and a short label. */
function isListGap(gap: string): boolean {
  if (/^[^[\]]*\}\s*,\s*\{/.test(gap)) return true
  const words = gap.replace(QUOTED, ' ')
  return !CORRECTION.test(words) && (words.match(/\p{L}+/gu)?.length ?? 0) <= LONGEST_LABEL
}

/** The last box, since prose corrects itself at its end; but where that closes a list of objects, the first of that list. */
export function usualOf(found: readonly Found[], text: string): Found[] {
  const first = found.findLastIndex(({ start }, place) => !isListGap(text.slice(found[place - 1]?.end, start)))
  return found.slice(Math.max(first, 0)).slice(0, 1)
}
