import { type Dispatcher, fetch, type RequestInit } from 'undici'
import { faultOfReply, ServerFault } from './faults.ts'

/** The longest chat reply takes a tenth of a megabyte, and the longest list of models two. */
export const MAX_REPLY_BYTES = 8_000_000

/** Reads the whole reply, counting it as it is unpacked. */
export async function limitedFetch(url: string, init: RequestInit & { dispatcher: Dispatcher }): Promise<Response> {
  const { body, status, headers } = await fetch(url, init)
  const chunks: Uint8Array[] = []
  let bytes = 0
  for await (const chunk of body ?? []) {
    bytes += chunk.length
    if (bytes > MAX_REPLY_BYTES)
      throw new ServerFault('request', `sent a reply over the limit of ${MAX_REPLY_BYTES / 1e6} MB`)
    chunks.push(chunk)
  }
  return new Response(bytes > 0 ? Buffer.concat(chunks) : null, { status, headers: [...headers] })
}

/** For a server that takes no key. A reply that is no success is thrown as a fault. */
export async function postJson(
  url: string,
  request: object,
  dispatcher: Dispatcher,
  signal: AbortSignal,
): Promise<Response> {
  const headers = { 'content-type': 'application/json' }
  const response = await limitedFetch(url, {
    method: 'POST',
    headers,
    body: JSON.stringify(request),
    signal,
    dispatcher,
  })
  if (!response.ok)
    throw faultOfReply({ status: response.status, body: await response.text(), headers: response.headers })
  return response
}
