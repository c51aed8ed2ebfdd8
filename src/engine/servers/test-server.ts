import type { Server, TestStep } from '../../contract/servers.ts'
import { messageOf } from '../../core/errors.ts'
import { stopAfter } from '../chat/line.ts'
import { SHORT_QUESTION } from '../chat/whole-reply.ts'
import { installedPath } from '../installation.ts'
import type { Services } from '../services.ts'

const LIST_PATIENCE = { timeoutSeconds: 15, retries: 0 }
/** A local server may load the model first. */
const CHAT_PATIENCE = { timeoutSeconds: 120, retries: 0 }
const REPLY_TOKENS = 512
const PICTURE_SIDE = 256

/** Tries the server as a run would use it, and remembers its models and the one that answered. */
export async function testServer(
  services: Services,
  server: Server,
  { model, picture }: { model?: string | undefined; picture?: boolean | undefined },
): Promise<TestStep[]> {
  const remember = (column: 'models' | 'tested_model', value: string): unknown =>
    services.db.prepare(`UPDATE servers SET ${column} = ? WHERE base_url = ?`).run(value, server.baseUrl)

  const listing = await attempt('models', async () => {
    const models = await services.remote.listModels(
      server.baseUrl,
      LIST_PATIENCE,
      stopAfter(new AbortController().signal),
    )
    remember('models', JSON.stringify(models))
    return `It lists ${models.length} model${models.length === 1 ? '' : 's'}.`
  })
  if (!model || server.keyProblem) return [listing]

  const chat = await attempt('chat', async () => {
    const detail = await ask(services, server, model, SHORT_QUESTION)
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
