import OpenAI, { APIError } from 'openai'
import { Agent, fetch as fetchWith } from 'undici'
import { faultOfConnection, faultOfStatus, ServerFault } from './faults.ts'

/** Node's own fetch gives up after five minutes, which a slow local model can need. Each call brings its own deadline. */
export function patientAgent(): Agent {
  return new Agent({ headersTimeout: 0, bodyTimeout: 0 })
}

/** A client that takes nothing from the environment, whose keys and headers are meant for OpenAI alone. */
export function openAiClient(baseUrl: string, key: string | undefined, dispatcher: Agent): OpenAI {
  const headers = {
    'content-type': 'application/json',
    accept: 'application/json',
    ...(key && { authorization: `Bearer ${key}` }),
  }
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
      fetchWith(String(url), {
        method: init?.method,
        body: init?.body as string,
        signal: init?.signal,
        headers,
        dispatcher,
      }) as Promise<Response>,
  })
}

/** Servers quote a key that they refuse, and such messages are stored and shown. */
export function faultOfClient(error: unknown, key: string | undefined): ServerFault {
  const fault =
    error instanceof ServerFault
      ? error
      : error instanceof APIError && error.status
        ? faultOfStatus(
            error.status,
            withoutKey([error.message.replace(/^\d+ /, ''), error.code, error.param].filter(Boolean).join('; '), key),
            error.headers,
          )
        : faultOfConnection(error)
  fault.message = withoutKey(fault.message, key)
  return fault
}

function withoutKey(text: string, key: string | undefined): string {
  return key ? text.replaceAll(key, '[key]') : text
}
