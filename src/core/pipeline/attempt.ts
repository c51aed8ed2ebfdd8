import type { Config } from '../config/config.ts'
import type { ChatRole } from '../config/settings.ts'
import type { Box, Size } from '../geometry/box.ts'
import type { ChatRequest, Models, Spending } from './ports.ts'
import type { Call, Stage, Trace } from './trace.ts'

/** One expression on its way through the stages, each of which adds to the trace. */
export interface Attempt {
  config: Config
  models: Models
  image: Size
  /** What places and sizes are measured in: all of the image, unless a stage has cut off its border. */
  picture: Box
  query: string
  trace: Trace
}

export interface Question extends Pick<ChatRequest, 'prompt' | 'view' | 'withClean' | 'ending'> {
  stage: Stage
  role: ChatRole
  /** Prose may be cut at its cap; a list or an answer may not. */
  wants: 'prose' | 'list' | 'answer'
  candidate?: number
  /** One of several draws of the same question. */
  draw?: { number: number; temperature: number }
}

/** A server's caps leave room for thinking. The embedded model rambles, slowly, so it is stopped early. */
const TOKEN_CAPS = {
  server: { prose: 400, list: 2048, answer: 4096 },
  embedded: { prose: 24, list: 12, answer: 24 },
}

const DRAWS_PER_REPEAT = 100

export function isEmbedded({ config }: Attempt, role: ChatRole): boolean {
  return config[role].baseUrl === null
}

export async function ask(attempt: Attempt, question: Question): Promise<string> {
  const { stage, role, wants, candidate, draw, prompt, view, withClean, ending } = question
  const settings = attempt.config[role]
  const embedded = isEmbedded(attempt, role)
  const { text, thinking, ...spending } = await attempt.models[role]({
    prompt,
    view,
    ...(withClean && !embedded && { withClean }),
    ending: embedded ? ending : undefined,
    maxTokens: settings.maxTokens ?? TOKEN_CAPS[embedded ? 'embedded' : 'server'][wants],
    temperature: draw?.temperature ?? settings.temperature ?? 0,
    repeat: attempt.config.repeat * DRAWS_PER_REPEAT + (draw?.number ?? 0),
    keepTruncated: wants === 'prose' || embedded,
  })
  record(attempt, { stage, role, candidate, view, prompt, reply: text, thinking }, spending)
  return text.trim()
}

export function record(attempt: Attempt, call: Omit<Call, keyof Spending>, spending: Spending): void {
  const { model, weights, promptTokens, completionTokens, durationMs, cached, device, notes } = spending
  const counts = { promptTokens, completionTokens, durationMs }
  attempt.trace.calls.push({ ...call, model, weights, ...counts, cached, device, notes })
}

/**
 * Works on all items at once, yet lists their calls in item order, so that a trace does not depend on timing.
 * After a failure it waits for the rest, whose replies are paid for.
 */
export async function inParallel<Item, Result>(
  attempt: Attempt,
  items: readonly Item[],
  work: (branch: Attempt, item: Item) => Promise<Result>,
): Promise<Result[]> {
  const branches = items.map((item) => ({ item, branch: { ...attempt, trace: { ...attempt.trace, calls: [] } } }))
  const running = branches.map(({ branch, item }) => work(branch, item))
  await Promise.allSettled(running)
  attempt.trace.calls.push(...branches.flatMap(({ branch }) => branch.trace.calls))
  return Promise.all(running)
}
