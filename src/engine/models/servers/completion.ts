import { z } from 'zod'
import { faultOfReply, ServerFault } from './faults.ts'

export interface Completion {
  text: string
  thinking: string | null
  truncated: boolean
  model: string | undefined
  promptTokens: number | null
  completionTokens: number | null
}

const optionalText = z.string().nullish().catch(null)
const tokens = z.number().int().min(0).nullish().catch(null)
const parts = z.array(z.object({ text: optionalText })).transform((list) => list.map(({ text }) => text ?? '').join(''))

const bodySchema = z.object({
  error: z.unknown().optional(),
  model: optionalText,
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens }).nullish().catch(null),
  choices: z
    .array(
      z.object({
        error: z.unknown().optional(),
        finish_reason: optionalText,
        message: z
          .object({
            content: z.union([optionalText.unwrap(), parts]).optional(),
            refusal: optionalText,
            reasoning_content: optionalText,
            reasoning: optionalText,
          })
          .nullish(),
      }),
    )
    .nullish(),
})

/** Some templates open the block in the prompt, so only its closing tag is in the reply. An unclosed block is all thinking. */
export function splitThinking(content: string): { text: string; thinking: string } {
  const closing = [...content.matchAll(/<\/(?:think|thinking|thought)>/gi)].at(-1)
  const after = closing ? content.slice(closing.index + closing[0].length) : content
  const [text = '', ...unclosed] = after.split(/<(?:think|thinking|thought)>/i)
  const thinking = [content.slice(0, closing?.index ?? 0), ...unclosed]
    .join('\n')
    .replace(/<\/?(?:think|thinking|thought)>/gi, '')
  return { text: text.trim(), thinking: thinking.trim() }
}

/** Status 200 promises nothing: servers put errors, web pages and empty replies behind it. */
export function readCompletion(body: unknown, key?: string): Completion {
  const { data } = bodySchema.safeParse(body)
  const choice = data?.choices?.[0]
  const error = data?.error ?? choice?.error
  if (error) throw faultOfReply({ body: error }, key)
  // Gemini sends no message at all when thinking has used up the cap.
  const message = choice?.message ?? (choice?.finish_reason === 'length' ? {} : undefined)
  if (!data || !choice || !message)
    throw new ServerFault(
      'flaky',
      'answered with something other than a chat completion; check that baseUrl ends as the server expects, often in /v1',
    )
  const finish = choice.finish_reason
  const { text, thinking } = splitThinking(message.content ?? message.refusal ?? '')
  const truncated = finish === 'length'
  if (finish?.startsWith('content_filter')) throw new ServerFault('request', 'withheld its reply (content_filter)')
  if (finish === 'error' || finish === 'insufficient_system_resource')
    throw new ServerFault('flaky', `broke off its reply (${finish})`)
  if (!text && !truncated) throw new ServerFault('flaky', 'gave an empty reply')
  return {
    text,
    thinking: message.reasoning_content || message.reasoning || thinking || null,
    truncated,
    model: data.model ?? undefined,
    promptTokens: data.usage?.prompt_tokens ?? null,
    completionTokens: data.usage?.completion_tokens ?? null,
  }
}
