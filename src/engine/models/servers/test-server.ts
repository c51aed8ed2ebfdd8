import type { Server, TestStep } from '../../../contract/servers.ts'
import { failureOf, messageOf } from '../../../core/errors.ts'
import { installedPath } from '../../installation.ts'
import type { Database } from '../../store/database.ts'
import { writePreference } from '../../store/preferences.ts'
import { rememberModels, rememberTestedModel } from '../../store/servers.ts'
import { write } from '../../store/write.ts'
import type { Images } from '../vision/images.ts'
import type { RemoteModels } from './remote.ts'
import { stopAtOnce } from './server-queue.ts'
import { SHORT_QUESTION } from './whole-reply.ts'

const LIST_LIMITS = { timeoutSeconds: 15, retries: 0 }
/** A local server may load the model first. */
const CHAT_LIMITS = { timeoutSeconds: 120, retries: 0 }
const REPLY_TOKENS = 512
const IMAGE_SIDE = 256

interface Tester {
  db: Database
  remote: RemoteModels
  images: Images
}

/** Tries the server as a run would use it, and remembers its models and the one that answered. */
export async function testServer(
  services: Tester,
  server: Server,
  { model, image }: { model?: string | undefined; image?: boolean | undefined },
): Promise<TestStep[]> {
  const { db } = services

  const listing = await attempt('models', async () => {
    const models = await services.remote.listModels(server.baseUrl, LIST_LIMITS, stopAtOnce())
    await write(db, () => rememberModels(db, server.baseUrl, models))
    return `It lists ${models.length} model${models.length === 1 ? '' : 's'}.`
  })
  if (!model || server.keyProblem) return [listing]

  const chat = await attempt('chat', async () => {
    const detail = await ask(services, server, model, SHORT_QUESTION)
    await write(db, () => rememberTestedModel(db, server.baseUrl, model))
    return detail
  })
  if (!image || !chat.ok) return [listing, chat]

  const sight = await attempt('image', async () => {
    const path = installedPath('resources', 'demo', 'coffee.jpg')
    const jpeg = await services.images.render(path, { kind: 'whole' }, IMAGE_SIDE)
    const url = `data:image/jpeg;base64,${Buffer.from(jpeg).toString('base64')}`
    const said = await ask(services, server, model, 'In five words, what does this image show?', url)
    // A model that sees no images may answer all the same.
    if (/coffee|espresso|cup/i.test(said)) await write(db, () => writePreference(db, `sees ${server.baseUrl}`, model))
    return `Shown a cup of coffee, ${said}`
  })
  return [listing, chat, sight]
}

async function attempt(step: TestStep['step'], work: () => Promise<string>): Promise<TestStep> {
  try {
    return { step, ok: true, detail: await work() }
  } catch (error) {
    return { step, ok: false, detail: messageOf(error), problem: failureOf(error).problem }
  }
}

async function ask(
  { remote }: Tester,
  { baseUrl, concurrency }: Server,
  model: string,
  prompt: string,
  ...imageUrls: string[]
): Promise<string> {
  const { text, durationMs } = await remote.chat(
    { baseUrl, model, concurrency, ...CHAT_LIMITS },
    { prompt, maxTokens: REPLY_TOKENS, temperature: 0, repeat: 0, keepTruncated: true },
    imageUrls,
    { stop: stopAtOnce() },
  )
  const excerpt = text.length > 80 ? `${text.slice(0, 80)}…` : text
  return `${model} answered in ${(durationMs / 1000).toFixed(1)} s: “${excerpt}”`
}
