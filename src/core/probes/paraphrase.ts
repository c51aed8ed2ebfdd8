import { splitThinking } from '../answers/thinking.ts'
import type { RoleSettings } from '../config/settings.ts'
import type { RunRecord } from '../runs/record.ts'

/** The chat model on a server that a run has used, if any. */
export function ownChatRole(record: RunRecord | null): RoleSettings | undefined {
  const own = record?.plan.servedRoles.at(-1)
  if (!record || !own) return undefined
  // These may hold it to the format of its stage.
  const { parameters, maxTokens, ...role } = record.config[own]
  return role
}

export function paraphraseQuestion(expression: string): string {
  return `The phrase below points out one thing in a picture that you cannot see. Reword it, so that a reader would pick the very same thing.
Keep every detail, such as kind, colour, side, number and relation. Add none. Use other words or another order where you can, and the same language.
Reply with the new phrase alone, on one line.

Phrase: ${JSON.stringify(expression)}`
}

/** A reply several times as long as the expression is an explanation or a refusal. */
const isTooLong = (made: string, expression: string): boolean => made.length > 3 * expression.length + 40

/** Empty where the reply is no single phrase. */
export function readParaphrase(reply: string, expression: string): string {
  const lines = splitThinking(reply)
    .text.split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !line.endsWith(':'))
  const made = (lines[0] ?? '').replace(/^(?:new )?phrase:\s*/i, '').replace(/^[*"“'`]+|[*"”'`]+\.?$/g, '')
  const isRefusal = /^(?:sorry|i(?:['’]m| am) (?:sorry|unable)|i (?:can(?:['’]|no)t|need))\b/i.test(made)
  return lines.length > 1 || isRefusal || isTooLong(made, expression) ? '' : made
}
