import OpenAI, { APIError } from 'openai'
import type { Dispatcher, RequestInit } from 'undici'
import { faultOfConnection, faultOfReply, type ServerFault } from './faults.ts'
import { limitedFetch } from './limited-fetch.ts'

export type Credentials = Pick<RequestInit, 'redirect'> & { headers: Record<string, string> }

export function bearer(key: string | undefined): Credentials {
  return { headers: key ? { authorization: `Bearer ${key}` } : {} }
}

/** A client that takes nothing from the environment, whose keys and headers are meant for OpenAI alone. */
export function openAiClient(baseUrl: string, credentials: Credentials, dispatcher: Dispatcher): OpenAI {
  const headers = { 'content-type': 'application/json', accept: 'application/json', ...credentials.headers }
  return new OpenAI({
    baseURL: baseUrl,
    apiKey: 'unused',
    adminAPIKey: null,
    organization: null,
    project: null,
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
    fetch: (url, init) =>
      limitedFetch(String(url), {
        ...credentials,
        method: init?.method,
        body: init?.body as string,
        signal: init?.signal,
        headers,
        dispatcher,
      }),
  })
}

export function faultOfClient(error: unknown, key: string | undefined): ServerFault {
  if (!(error instanceof APIError && error.status)) return faultOfConnection(error, key)
  const { status, headers, message } = error
  return faultOfReply({ status, headers, body: error.error ?? message.replace(/^\d+ /, '') }, key)
}
