import { z } from 'zod'
import type { Server, TestStep } from '../../contract/servers.ts'
import { messageOf } from '../../core/errors.ts'
import { ServerFault } from '../chat/faults.ts'
import { Line, stopAfter } from '../chat/line.ts'
import { faultOfClient, openAiClient, patientAgent } from '../chat/openai-client.ts'
import { installedPath } from '../installation.ts'
import type { Services } from '../services.ts'

const LIST_PATIENCE = { timeoutSeconds: 15, retries: 0 }
/** A local server may load the model first. */
const CHAT_PATIENCE = { timeoutSeconds: 120, retries: 0 }
/** Enough for a model that thinks before it answers. */
const REPLY_TOKENS = 512
const PICTURE_SIDE = 256

/** Ollama with no models answers with null. */
const modelListSchema = z.object({ data: z.array(z.object({ id: z.string() })).nullable() })

/** Tries the server as a run would use it, and remembers its models and the one that answered. */
export async function testServer(
  services: Services,
  server: Server,
  { model, picture }: { model?: string | undefined; picture?: boolean | undefined },
): Promise<TestStep[]> {
  const remember = (column: 'models' | 'tested_model', value: string): unknown =>
    services.db.prepare(`UPDATE servers SET ${column} = ? WHERE base_url = ?`).run(value, server.baseUrl)

  const listing = await attempt('models', async () => {
    const models = await fetchModels(server.baseUrl, services.keys.keyFor(server))
    remember('models', JSON.stringify(models))
    return `It lists ${models.length} model${models.length === 1 ? '' : 's'}.`
  })
  if (!model || server.keyProblem) return [listing]

  const chat = await attempt('chat', async () => {
    const detail = await ask(services, server, model, 'Reply with the one word: ready')
    remember('tested_model', model)
    return detail
  })
  if (!picture || !chat.ok) return [listing, chat]

  const sight = await attempt('picture', async () => {
    const path = installedPath('resources', 'demo', 'coffee.jpg')
    const jpeg = await services.pictures.render(path, { kind: 'whole' }, PICTURE_SIDE)
    const url = `data:image/jpeg;base64,${Buffer.from(jpeg).toString('base64')}`
    return `Shown a cup of coffee, ${await ask(services, server, model, 'In five words, what does this picture show?', url)}`
  })
  return [listing, chat, sight]
}

async function attempt(step: TestStep['step'], work: () => Promise<string>): Promise<TestStep> {
  try {
    return { step, ok: true, detail: await work() }
  } catch (error) {
    return { step, ok: false, detail: messageOf(error) }
  }
}

async function fetchModels(baseUrl: string, key: string | undefined): Promise<string[]> {
  const agent = patientAgent()
  const list = async (signal: AbortSignal): Promise<string[]> => {
    const body = await openAiClient(baseUrl, key, agent)
      .get('/models', { signal })
      .catch((error) => Promise.reject(faultOfClient(error, key)))
    const parsed = modelListSchema.safeParse(body)
    if (!parsed.success)
      throw new ServerFault(
        'request',
        'answered with something other than a list of models; check that the address ends as the server expects, often in /v1',
      )
    return [...new Set(parsed.data.data?.map(({ id }) => id))].sort()
  }
  return new Line(baseUrl)
    .send(LIST_PATIENCE, stopAfter(new AbortController().signal), list)
    .finally(() => agent.destroy())
}

async function ask(
  { remote }: Services,
  { baseUrl, concurrency }: Server,
  model: string,
  prompt: string,
  imageUrl?: string,
): Promise<string> {
  const { text, durationMs } = await remote.chat(
    { baseUrl, model, concurrency, ...CHAT_PATIENCE },
    { prompt, maxTokens: REPLY_TOKENS, temperature: 0, repeat: 0, keepTruncated: true },
    imageUrl,
    stopAfter(new AbortController().signal),
    () => {},
  )
  const excerpt = text.length > 80 ? `${text.slice(0, 80)}…` : text
  return `${model} answered in ${(durationMs / 1000).toFixed(1)} s: “${excerpt}”`
}
