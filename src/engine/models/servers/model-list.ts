import type { Dispatcher } from 'undici'
import { z } from 'zod'
import { ServerFault } from './faults.ts'
import { bearer, type Credentials, faultOfClient, openAiClient } from './openai-client.ts'

/** Ollama with no models answers with null. */
const listSchema = z.object({ data: z.array(z.object({ id: z.string() })).nullable() })

/** Anthropic copies OpenAI's chat route alone. A redirect would carry its kind of key to another server. */
function asAnthropic(key: string): Credentials {
  return { headers: { 'x-api-key': key, 'anthropic-version': '2023-06-01' }, redirect: 'error' }
}

export async function fetchModelList(
  baseUrl: string,
  key: string | undefined,
  agent: Dispatcher,
  signal: AbortSignal,
): Promise<string[]> {
  const get = (path: string, credentials: Credentials): Promise<unknown> =>
    openAiClient(baseUrl, credentials, agent)
      .get(path, { signal })
      .catch((error) => Promise.reject(faultOfClient(error, key)))
  const body = await get('/models', bearer(key)).catch((fault: ServerFault) =>
    key && /anthropic-version|x-api-key|invalid bearer token/i.test(fault.message)
      ? get('/models?limit=1000', asAnthropic(key))
      : Promise.reject(fault),
  )
  const parsed = listSchema.safeParse(body)
  if (!parsed.success)
    throw new ServerFault(
      'request',
      'answered with something other than a list of models; check that the address ends as the server expects, often in /v1',
    )
  return [...new Set(parsed.data.data?.map(({ id }) => id))].sort()
}
