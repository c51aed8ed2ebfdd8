import { createHash } from 'node:crypto'
import { createReadStream, createWriteStream, statSync } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { setTimeout } from 'node:timers/promises'
import { type Dispatcher, fetch } from 'undici'
import { outboundAgent, proxyHint, rootCauseOf } from '../http/outbound.ts'
import type { CatalogueEntry, ModelFile } from './catalogue.ts'

/** In a row without a byte gained. */
const ATTEMPTS = 3
const REPORT_EVERY_MS = 100

export interface Address {
  url: string
  headers: Record<string, string>
}

/** The token goes to the Hub alone; `fetch` drops it on a redirect to another origin. */
export function addressOf(entry: CatalogueEntry, file: ModelFile): Address {
  const path = file.from ?? `${entry.source}/resolve/${entry.revision}/${file.name}`
  if (URL.canParse(path)) return { url: path, headers: {} }
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '')
  const token = process.env.HF_TOKEN?.trim()
  return { url: `${hub}/${path}`, headers: token ? { authorization: `Bearer ${token}` } : {} }
}

export function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0
}

export async function sha256Of(path: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256')
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20, signal })) hash.update(chunk)
  return hash.digest('hex')
}

class Refusal extends Error {}

/** Shared, so that thousands of images come over a few connections. */
let agent: Dispatcher | undefined

/** Continues the file at `path` to its end, and again after a dropped connection. */
export async function download(
  address: Address,
  path: string,
  onBytes: (present: number) => void,
  signal?: AbortSignal,
): Promise<void> {
  agent ??= outboundAgent()
  let furthest = sizeOf(path)
  for (let failures = 0; ; ) {
    try {
      return await fetchRest(address, path, onBytes, signal)
    } catch (error) {
      signal?.throwIfAborted()
      failures = sizeOf(path) > furthest ? 0 : failures + 1
      furthest = Math.max(furthest, sizeOf(path))
      if (error instanceof Refusal || failures === ATTEMPTS) {
        const { message, code } = rootCauseOf(error)
        throw new Error(`Could not download ${address.url}: ${message || code}.${proxyHint(address.url)}`)
      }
      await setTimeout(500 * failures, undefined, { signal })
    }
  }
}

async function fetchRest(
  { url, headers }: Address,
  path: string,
  onBytes: (present: number) => void,
  signal?: AbortSignal,
): Promise<void> {
  const start = sizeOf(path)
  const range = start ? { range: `bytes=${start}-` } : undefined
  const response = await fetch(url, { headers: { ...headers, ...range }, signal, dispatcher: agent })
  const { body, status } = response
  if (!response.ok || !body) {
    await body?.cancel()
    // Nothing lies past the start: the file was complete when its download stopped.
    if (status === 416) return
    throw new (status === 429 || status >= 500 ? Error : Refusal)(`the server answered ${status}`)
  }
  const ticker = setInterval(() => onBytes(sizeOf(path)), REPORT_EVERY_MS)
  await pipeline(body, createWriteStream(path, { flags: status === 206 ? 'a' : 'w' })).finally(() =>
    clearInterval(ticker),
  )
}
