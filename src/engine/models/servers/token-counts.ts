import type { ChatReply, ChatRequest } from '../../../core/pipeline/ports.ts'

export const CHARACTERS_PER_TOKEN = 4
export const TOKENS_PER_IMAGE = 800

export const ESTIMATED_TOKENS = `A server sent no token counts, so its tokens and cost are estimated, for the caps too: ${CHARACTERS_PER_TOKEN} characters a token and ${TOKENS_PER_IMAGE} tokens an image. Thinking that it hides is not counted.`

type Counted = Pick<ChatReply, 'text' | 'thinking' | 'promptTokens' | 'completionTokens'> & { notes?: string[] }

export function promptTokensOf({ prompt, view, withClean }: ChatRequest, tokensPerImage = TOKENS_PER_IMAGE): number {
  return Math.ceil(prompt.length / CHARACTERS_PER_TOKEN) + [view, withClean].filter(Boolean).length * tokensPerImage
}

/** No prompt is free, so a count of zero is as good as none. */
export function withTokenCounts<Reply extends Counted>(reply: Reply, request: ChatRequest): Reply {
  const { promptTokens, completionTokens, text, thinking, notes = [] } = reply
  if (promptTokens && completionTokens !== null) return reply
  return {
    ...reply,
    promptTokens: promptTokens || promptTokensOf(request),
    completionTokens: completionTokens || Math.ceil((text + (thinking ?? '')).length / CHARACTERS_PER_TOKEN),
    notes: [...notes, ESTIMATED_TOKENS],
  }
}

/** English takes about four characters to a token; a cut prompt loses half or more. */
const SUSPECT_CHARACTERS_PER_TOKEN = 6.5
const SHORTEST_CUT_PROMPT = 2000

export function isCut({ prompt: { length } }: ChatRequest, promptTokens: number | null): boolean {
  return !!promptTokens && length > SHORTEST_CUT_PROMPT && length / promptTokens > SUSPECT_CHARACTERS_PER_TOKEN
}

const DENSE_BYTES_PER_TOKEN = 3.5
const TEMPLATE_TOKENS = 32

/** Whether the words alone could make up the count. A tiny image, or a model that counts one as a token, looks so too. */
export function mayLackImage({ prompt }: ChatRequest, promptTokens: number | null): boolean {
  return !!promptTokens && promptTokens < Buffer.byteLength(prompt) / DENSE_BYTES_PER_TOKEN + TEMPLATE_TOKENS
}
