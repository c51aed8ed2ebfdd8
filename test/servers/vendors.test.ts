import { expect, test, vi } from 'vitest'
import { readErrorBody } from '../../src/engine/models/servers/error-body.ts'
import { stopAtOnce } from '../../src/engine/models/servers/server-queue.ts'
import { faultyEngine } from '../support/faults.ts'
import { answer } from '../support/model-server.ts'
import { finishRun } from '../support/seed.ts'

const { cupsEngine, runWith } = faultyEngine()

const openAi = (message, param = null, code = null) => ({
  error: { message, type: 'invalid_request_error', param, code },
})
const anthropic = (type, message) => ({ type: 'error', error: { type, message }, request_id: 'req_1' })
const gemini = (code, status, message, details) => [{ error: { code, message, status, details } }]
const openRouter = (code, raw) => ({
  error: { code, message: 'Provider returned error', metadata: { raw, provider_name: 'Acme' } },
})
const geminiQuota = (quotaId, retryDelay) =>
  gemini(429, 'RESOURCE_EXHAUSTED', 'You exceeded your current quota, please check your plan and billing details.', [
    { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId }] },
    { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay },
  ])
const selections = (server) => server.calls.filter(({ stage }) => stage === 'select').map(({ body }) => body)

test.each([
  ['seed', gemini(400, 'INVALID_ARGUMENT', 'Invalid JSON payload received. Unknown name "seed": Cannot find field.')],
  ['temperature', anthropic('invalid_request_error', '`temperature` is deprecated for this model.')],
  [
    'temperature',
    openAi(
      "Unsupported value: 'temperature' does not support 0 with this model. Only the default (1) value is supported.",
      'temperature',
      'unsupported_value',
    ),
  ],
  ['seed', { detail: [{ type: 'extra_forbidden', loc: ['body', 'seed'], msg: 'Extra inputs are not permitted' }] }],
])('an unsupported %s is left out (%#)', async (name, body) => {
  const fault = (call, response) => (name in call.body ? answer(400, body)(call, response) : undefined)
  const { run, trace } = await runWith(fault, { times: 99 })
  expect([run.correct, trace.calls.at(-1).notes]).toEqual([1, [`The model refuses ${name}, so it was left out.`]])
})

test.each([
  openAi("Invalid 'temperature': decimal above maximum value. Expected a value <= 1.", 'temperature'),
  { object: 'error', message: 'temperature must be in [0, 1], got 1.5.', type: 'BadRequestError', code: 400 },
])('a refused value is an error, and its parameter is not dropped (%#)', async (body) => {
  const { trace, server, resume } = await runWith(answer(400, body), { selector: { temperature: 1.5 } })
  expect(trace.error.message).toMatch(/refused the request \(400: .*temperature/)
  await resume()
  expect(selections(server).map(({ temperature }) => temperature)).toEqual([1.5, 1.5])
})

test.each([
  [[4096, 3000], openAi('max_tokens is too large: 4096. This model supports at most 3000 completion tokens.')],
  [[4096, 3000], openAi('Invalid max_tokens value, the valid range of max_tokens is [1, 3000]')],
  [[4096, 3000], anthropic('invalid_request_error', 'max_tokens: 4096 > 3000, which is the maximum allowed')],
  [
    [4096, 2048],
    openAi(
      "'max_tokens' or 'max_completion_tokens' is too large: 4096. This model's maximum context length is 4096 tokens and your request has 1096 input tokens.",
    ),
  ],
  ...[
    'max_tokens=4096 cannot be greater than max_model_len=max_total_tokens=4000. Please request fewer output tokens.',
    "This model's maximum context length is 4096 tokens. However, you requested 4096 output tokens and your prompt contains at least 1 input tokens.",
    "Requested token count exceeds the model's maximum context length of 4096 tokens. You requested a total of 5096 tokens: 1000 tokens from the input messages and 4096 tokens for the completion.",
    'A wording that nobody has seen yet, about too much context.',
  ].map((message) => [[4096, 2048], { object: 'error', message, type: 'BadRequestError', code: 400 }]),
  [
    [4096, 3000],
    openRouter(
      400,
      JSON.stringify(anthropic('invalid_request_error', 'max_tokens: 4096 > 3000, which is the maximum allowed')),
    ),
  ],
])('a cap that is too large is lowered, not dropped: %j (%#)', async (caps, body) => {
  const fault = (call, response) => (call.body.max_tokens > 3000 ? answer(400, body)(call, response) : undefined)
  const { run, server, trace } = await runWith(fault, { times: 99 })
  expect([run.correct, selections(server).map(({ max_tokens }) => max_tokens)]).toEqual([1, caps])
  expect(trace.calls.at(-1).notes).toEqual([`The server refuses 4096 tokens, so the cap was ${caps[1]}.`])
})

test.each([
  [/refused the key \(400: Please pass/, 400, gemini(400, 'INVALID_ARGUMENT', 'Please pass a valid API key')],
  [/this country/, 400, gemini(400, 'FAILED_PRECONDITION', 'User location is not supported for the API use.')],
  [/quota for the day/, 429, geminiQuota('GenerateRequestsPerDayPerProjectPerModel-FreeTier', '12s')],
  [/no credit/, 400, anthropic('invalid_request_error', 'Your credit balance is too low to access the Anthropic API.')],
  [/refused the key \(401: invalid x-api-key\)/, 401, anthropic('authentication_error', 'invalid x-api-key')],
  [
    /refused the key \(403: Key limit exceeded/,
    403,
    { error: { code: 403, message: 'Key limit exceeded (total limit)' } },
  ],
  [/is unavailable \(529: Overloaded\)/, 529, anthropic('overloaded_error', 'Overloaded')],
])('the run pauses, failing no sample: %s', async (reason, status, body) => {
  const { run } = await runWith(answer(status, body), { times: 99, selector: { retries: 1 } })
  expect(run).toMatchObject({ status: 'paused', pauseReason: expect.stringMatching(reason), finished: 0 })
})

test.each([
  ['Rate limit reached for gpt-4o on tokens per min (TPM). Please try again in 1m12.5s. Visit…', 72_500],
  ['Please try again in 120ms.', 120],
  ['Please retry after 20 seconds.', 20_000],
  ['Please try again in a while.', undefined],
])('the wait in "%s" is read', (message, milliseconds) => {
  expect(readErrorBody(openAi(message)).retryAfterMs).toBe(milliseconds)
})

test.each([
  answer(429, geminiQuota('GenerateRequestsPerMinutePerProjectPerModel-FreeTier', '37s')),
  answer(429, anthropic('rate_limit_error', 'This request would exceed the rate limit.'), { 'retry-after': '37' }),
])('a run says what it waits for, and how long, and can be paused meanwhile (%#)', async (fault) => {
  const { server, api } = await cupsEngine()
  server.intercept = (call, response) => (call.stage === 'select' ? fault(call, response) : undefined)
  const { runId } = await api.runs.start({ name: 'a', dataset: 'cups', limit: 1, patches: [server.config] })
  const wait = await vi.waitUntil(async () => (await api.runs.get({ runId })).progress?.wait, { timeout: 30_000 })
  expect(wait).toMatchObject({ server: server.baseUrl, cause: 'rate limit' })
  expect(Math.ceil(wait.remainingMs / 10_000)).toBe(4)
  await api.runs.pause({ runId })
  const { status, progress, errors } = await api.runs.get({ runId })
  expect([status, progress.wait, errors]).toEqual(['paused', undefined, 0])
})

/** Calls a server that refuses for so many seconds, on a clock that skips each wait. */
async function callThroughLimit(seconds, headers, patience = {}) {
  const { server, context } = await cupsEngine()
  let now = 0
  server.intercept = (call, response) =>
    now < seconds * 1000 ? answer(429, openAi('Too many requests'), headers)(call, response) : undefined
  const waits = {
    async sitOut({ remainingMs }) {
      now += remainingMs
    },
  }
  const request = { prompt: 'Hello', maxTokens: 9, temperature: 0, repeat: 0, keepTruncated: false }
  const role = { baseUrl: server.baseUrl, model: 'scripted', ...patience }
  return context.remote.chat(role, request, [], { stop: stopAtOnce(undefined, waits) })
}

test('a limit per minute is waited out, whatever wait it names, and one that stays is not', async () => {
  expect((await callThroughLimit(61)).text).toBe('OK')
  expect((await callThroughLimit(61, { 'retry-after': '1' })).text).toBe('OK')
  await expect(callThroughLimit(3600)).rejects.toThrow('limiting the rate')
  await expect(callThroughLimit(61, {}, { retries: 2 })).rejects.toThrow('limiting the rate')
})

test("OpenRouter's error shows its provider's own words", async () => {
  const { trace } = await runWith(answer(400, openRouter(400, 'The image is too small.')))
  expect(trace.error.message).toContain('Provider returned error: Acme: The image is too small.')
})

test("a guardrail's 403 is that sample's error, and the run finishes", async () => {
  const blocked = answer(403, { error: { code: 403, message: 'Request blocked: prompt injection patterns detected' } })
  const fault = (call, response) => (call.prompt.includes('Query: left cup') ? blocked(call, response) : undefined)
  const { run, trace } = await runWith(fault, { times: 99, limit: 5 })
  expect([run.status, run.errors, run.pauseReason]).toEqual(['done', 1, null])
  expect(trace.error.message).toContain('refused this input')
})

test('a refused temperature labels the run, and is a difference and no temperature of 0', async () => {
  const { context, server, api } = await cupsEngine()
  const request = { limit: 2, patches: [server.config, { method: 'direct' }] }
  const plain = await finishRun(context, { name: 'plain', ...request })
  const refusal = answer(400, anthropic('invalid_request_error', '`temperature` is deprecated for this model.'))
  server.intercept = (call, response) => ('temperature' in call.body ? refusal(call, response) : undefined)
  const runId = await finishRun(context, { name: 'refused', ...request })
  expect((await api.analysis.report({ runId })).caveats.map(({ label }) => label)).toContain('temperature refused')
  expect((await api.compare.runs({ runIds: [plain, runId] })).configDifferences).toEqual([
    { key: 'captioner.temperature', values: [null, expect.stringContaining('refused')] },
  ])
  const { notes } = await api.analysis.planExperiment({ preset: 'repeats', from: runId })
  expect(notes).toEqual([expect.stringContaining('refuses a temperature')])
})

test("Anthropic's list of models is asked for in its own way, and its key follows no redirect", async () => {
  const { server, api } = await cupsEngine()
  const other = (await cupsEngine()).server
  const listing = answer(200, { data: [{ type: 'model', id: 'claude' }], has_more: false })
  const asAnthropic = (granted) => (call, response) => {
    const isRight = call.headers['x-api-key'] === 'sk-ant-1' && call.headers['anthropic-version']
    const refusal = answer(400, anthropic('invalid_request_error', 'anthropic-version: header is required'))
    return (isRight ? granted : refusal)(call, response)
  }
  const key = { source: 'typed', value: 'sk-ant-1' }
  const saved = await api.servers.save({ name: 'a', baseUrl: server.baseUrl, key, concurrency: 1, prices: [] })
  server.list = asAnthropic(listing)
  expect(await api.servers.test(saved)).toMatchObject([{ ok: true, detail: 'It lists 1 model.' }])
  server.list = asAnthropic(answer(307, {}, { location: `${other.baseUrl}/models` }))
  expect([(await api.servers.test(saved))[0].ok, other.listings]).toEqual([false, []])
})
