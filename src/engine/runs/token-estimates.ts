import type { ChatReply, ChatRequest } from '../../core/agent/ports.ts'

export const CHARACTERS_PER_TOKEN = 4
export const TOKENS_PER_PICTURE = 800

export const ESTIMATED_TOKENS = `A server sent no token counts, so its tokens and cost are estimated, for the caps too: ${CHARACTERS_PER_TOKEN} characters a token and ${TOKENS_PER_PICTURE} tokens a picture. Thinking that it hides is not counted.`

type Counted = Pick<ChatReply, 'text' | 'thinking' | 'promptTokens' | 'completionTokens'> & { notes?: string[] }

export function promptTokensOf(
  { prompt, view, withClean }: ChatRequest,
  tokensPerPicture = TOKENS_PER_PICTURE,
): number {
  return Math.ceil(prompt.length / CHARACTERS_PER_TOKEN) + [view, withClean].filter(Boolean).length * tokensPerPicture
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
