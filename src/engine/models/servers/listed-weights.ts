import type { Dispatcher } from 'undici'
import { z } from 'zod'
import { faultOfConnection } from './faults.ts'
import { limitedFetch } from './limited-fetch.ts'
import { bearer } from './openai-client.ts'
import type { ServerRole } from './parameters.ts'

const PATIENCE_MS = 15_000

const optionalText = z.string().nullish().catch(null)
const listSchema = z.object({
  data: z.array(z.object({ id: z.string(), root: optionalText, owned_by: optionalText, created: z.unknown() })),
})
const tagsSchema = z.object({ models: z.array(z.object({ name: z.string(), digest: optionalText })) })

/**
 * vLLM lists the folder of a model's weights, and Ollama their digest. Null where a server tells nothing, and undefined
 * where it cannot be reached.
 */
export async function fetchWeights(
  { baseUrl, model }: ServerRole,
  key: string | undefined,
  dispatcher: Dispatcher,
  stopped: AbortSignal,
): Promise<string | null | undefined> {
  const signal = AbortSignal.any([stopped, AbortSignal.timeout(PATIENCE_MS)])
  const get = async (url: string, sentKey?: string): Promise<unknown> =>
    (await limitedFetch(url, { ...bearer(sentKey), dispatcher, signal })).json().catch(() => null)
  const isModel = (name: string): boolean => name === model || name === `${model}:latest`
  try {
    const listed = listSchema.safeParse(await get(`${baseUrl}/models`, key)).data?.data.find(({ id }) => isModel(id))
    if (listed?.root) return listed.root
    // The key is for the address alone, and this lies beside it.
    const tags = baseUrl.endsWith('/v1') ? await get(baseUrl.replace(/v1$/, 'api/tags')) : null
    const digest = tagsSchema.safeParse(tags).data?.models.find(({ name }) => isModel(name))?.digest
    // Other servers give the time of the request as `created`.
    return digest || (listed?.owned_by === 'library' && listed.created ? `created ${listed.created}` : null)
  } catch (error) {
    return faultOfConnection(error).kind === 'down' ? undefined : null
  }
}
