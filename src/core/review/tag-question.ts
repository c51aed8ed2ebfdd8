import type { Box } from '../geometry/box.ts'
import { type ChatRequest, MOST_MARKS } from '../pipeline/ports.ts'
import { readSelection } from '../pipeline/replies.ts'
import type { Trace } from '../pipeline/trace.ts'

export interface Case {
  expression: string
  truth: Box[] | null
  prediction: Box[]
  trace: Trace | null
}

/** Above any box's number, so that neither is taken for the other. */
const FIRST_TAG = 101
const LONGEST_ACCOUNT = 3000

/** What the system itself wrote, which some tags are about. */
function accountOf(trace: Trace | null): string {
  if (!trace) return ''
  const chosen = trace.candidates.filter(({ number }) => trace.selection?.chosen.includes(number))
  return [
    ...chosen.flatMap(({ description }) => (description ? [`Its description of its choice: ${description}`] : [])),
    ...(trace.selection?.steps ?? []),
    ...(trace.steps ?? []).flatMap(({ name, text }) => (text ? [`${name}: ${text}`] : [])),
  ]
    .join('\n')
    .slice(0, LONGEST_ACCOUNT)
}

export function tagQuestion(
  { expression, trace, ...boxes }: Case,
  tags: readonly { name: string; description: string }[],
): Pick<ChatRequest, 'prompt' | 'view'> {
  const [truth, prediction] = [boxes.truth ?? [], boxes.prediction].map((all) => all.slice(0, MOST_MARKS / 2)) as [
    Box[],
    Box[],
  ]
  const numbers = (shown: Box[], first: number): string => shown.map((_, index) => `box ${first + index}`).join(', ')
  const noTruth = boxes.truth ? 'By the label, the image has no such object.' : 'The right answer is not known.'
  const account = accountOf(trace)
  const prompt = [
    'A system was asked to find one thing in this image. Say which of the tags below describe what happened.',
    `It was asked for: ${expression}`,
    truth.length > 0 ? `The label is ${numbers(truth, 0)}.` : noTruth,
    prediction.length > 0
      ? `The system answered with ${numbers(prediction, truth.length)}.`
      : 'The system gave no box.',
    account
      ? `What the system wrote, where its numbers are not those in the image:\n${account}`
      : 'It wrote no text, so leave out tags about descriptions or reasoning.',
    `Tags:\n${tags.map(({ name, description }, index) => `${FIRST_TAG + index}. ${name}: ${description}`).join('\n')}`,
    'Give your reason in a sentence or two. End with a line "Answer:" and the numbers of all tags that apply, with commas between, or "Answer: none".',
  ].join('\n\n')
  return { prompt, view: { kind: 'tagged', marks: [...truth, ...prediction].map((box, number) => ({ number, box })) } }
}

/** Null for a reply that names no tag clearly, nor says that none applies. */
export function readTags<Tag>(reply: string, tags: readonly Tag[]): Tag[] | null {
  const offered = tags.map((_, index) => FIRST_TAG + index)
  const { outcome, chosen } = readSelection(reply, offered, true)
  return outcome === 'unreadable' ? null : tags.filter((_, index) => chosen.includes(FIRST_TAG + index))
}

/** Without the last line, whose numbers mean nothing to a reader. */
export function reasonIn(reply: string): string {
  return reply.replace(/^\W*answer\b.*$/gim, '').trim()
}
