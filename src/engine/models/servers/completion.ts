import { z } from 'zod'
import { splitThinking } from '../../../core/answers/thinking.ts'
import type { TokenCounts } from '../../../core/pipeline/ports.ts'
import { faultOfReply, ServerFault } from './faults.ts'

export interface Completion extends TokenCounts {
  text: string
  thinking: string | null
  truncated: boolean
  model: string | undefined
}

const optionalText = z.string().nullish().catch(null)
const tokens = z.number().int().min(0).nullish().catch(null)
const parts = z.array(z.object({ text: optionalText })).transform((list) => list.map(({ text }) => text ?? '').join(''))

const bodySchema = z.object({
  error: z.unknown().optional(),
  model: optionalText,
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens, total_tokens: tokens }).nullish().catch(null),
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

/** Gemini counts thinking in the total alone, and bills it as output. */
function tokensIn(usage: z.infer<typeof bodySchema>['usage']): TokenCounts {
  const [prompt, completion] = [usage?.prompt_tokens ?? null, usage?.completion_tokens ?? null]
  const beyondPrompt = usage?.total_tokens && prompt ? usage.total_tokens - prompt : 0
  return { promptTokens: prompt, completionTokens: beyondPrompt > (completion ?? 0) ? beyondPrompt : completion }
}

/** Status 200 promises nothing: servers put errors, web pages and empty replies behind it. */
export function readCompletion(body: unknown, key?: string): Completion {
  const { data } = bodySchema.safeParse(body)
  const choice = data?.choices?.[0]
  const error = data?.error ?? choice?.error
  const counts = tokensIn(data?.usage)
  const billed = (fault: ServerFault): ServerFault =>
    Object.assign(fault, counts.promptTokens ? { billed: counts } : {})
  if (error) throw billed(faultOfReply({ body: error }, key))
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
  if (finish?.startsWith('content_filter'))
    throw billed(new ServerFault('request', 'withheld its reply (content_filter)'))
  if (finish === 'error' || finish === 'insufficient_system_resource')
    throw billed(new ServerFault('flaky', `broke off its reply (${finish})`))
  if (!text && !truncated) throw billed(new ServerFault('flaky', 'gave an empty reply'))
  return {
    text,
    thinking: message.reasoning_content || message.reasoning || thinking || null,
    truncated,
    model: data.model ?? undefined,
    ...counts,
  }
}
