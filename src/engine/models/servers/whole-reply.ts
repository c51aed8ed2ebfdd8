import type { ChatRequest } from '../../../core/pipeline/ports.ts'
import type { Completion } from './completion.ts'

/** What a model on a server has shown of itself. */
export interface Habits {
  /** The raised cap that let it finish. */
  cap?: number
  /** Unknown until it has finished a reply. */
  thinks?: boolean
}

export interface CappedReply extends Completion {
  /** The cap that the server accepted, which may be less than was asked. */
  cap: number
  notes: string[]
  /** Whether the server sent the count of the prompt's tokens, which is otherwise an estimate. */
  isCounted: boolean
  durationMs: number
}

export interface Conversation {
  request: ChatRequest
  /** The user chose the request's cap, so it is raised once at most. */
  isCapChosen: boolean
  habits(): Habits
  learn(habits: Habits): void
  /** Asks the request's own question unless given another. */
  ask(cap: number, prompt?: string): Promise<CappedReply>
}

const CAP_FACTOR = 4
const HIGHEST_CAP = 16_384
const FEWEST_CHARACTERS_PER_TOKEN = 2
export const SHORT_QUESTION = 'Reply with the one word: ready'

/** Raises the cap until the reply is whole, or is prose that may be kept as it was cut. Null when it is neither. */
export async function wholeReply(conversation: Conversation): Promise<CappedReply | null> {
  const { request, isCapChosen, habits } = conversation
  const highest = isCapChosen ? request.maxTokens * CAP_FACTOR : HIGHEST_CAP
  const atLeast = (cap: number): number => {
    const remembered = isCapChosen && !habits().thinks ? 0 : (habits().cap ?? 0)
    return Math.min(highest, Math.max(cap, remembered))
  }
  const cut: CappedReply[] = []
  for (let cap = atLeast(request.maxTokens); ; cap = atLeast(cap * CAP_FACTOR)) {
    const reply = await conversation.ask(cap)
    if (!reply.truncated) return finished(conversation, reply)
    cut.push(reply)
    const isLast = cap >= highest || reply.cap < cap
    if (request.keepTruncated && (await isProseToKeep(conversation, reply, isLast, highest))) {
      // The first that is prose is the shortest.
      const first = cut.findIndex(({ text, thinking }) => text && Boolean(thinking) === Boolean(reply.thinking))
      const kept = cut.at(first) as CappedReply
      return { ...kept, notes: [...kept.notes, `The reply was cut at its cap of ${kept.cap} tokens.`] }
    }
    if (isLast) return null
  }
}

/**
 * Where a template opens the thinking itself, cut thinking looks just like cut prose. So text with no thinking beside it
 * counts as prose only from a model that does not think.
 */
async function isProseToKeep(
  conversation: Conversation,
  { text, thinking, cap }: CappedReply,
  isLast: boolean,
  highest: number,
): Promise<boolean> {
  const { request, isCapChosen, habits } = conversation
  if (!text) return false
  if (thinking) return isLast
  // Otherwise hidden thinking took the room.
  const fillsCap = text.length >= cap * FEWEST_CHARACTERS_PER_TOKEN
  const ramblesOn = cap > request.maxTokens && habits().thinks === false
  return (isLast || (fillsCap && (isCapChosen || ramblesOn))) && !(await thinks(conversation, highest))
}

function finished({ request, habits, learn }: Conversation, reply: CappedReply): CappedReply {
  const known = habits()
  const thinks = Boolean(known.thinks || reply.thinking)
  const isRaised = reply.cap > request.maxTokens
  const cap = isRaised ? Math.max(known.cap ?? 0, reply.cap) : known.cap
  if (thinks !== known.thinks || cap !== known.cap) learn({ thinks, cap })
  if (!isRaised) return reply
  const note = `This model has been cut off at a lower cap, so ${request.maxTokens} tokens were raised to ${reply.cap}.`
  return { ...reply, notes: [...reply.notes, note] }
}

async function thinks({ habits, learn, ask }: Conversation, cap: number): Promise<boolean> {
  const known = habits().thinks
  if (known !== undefined) return known
  const reply = await ask(cap, SHORT_QUESTION)
  if (reply.truncated) return true
  learn({ ...habits(), thinks: Boolean(habits().thinks || reply.thinking) })
  return Boolean(habits().thinks)
}
