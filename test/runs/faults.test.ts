import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { loadResult } from '../../src/engine/store/results.ts'
import { faultyEngine } from '../support/faults.ts'
import { answer, completion, startModelServer } from '../support/model-server.ts'
import { finishRun } from '../support/seed.ts'

const { cupsEngine, runWith } = faultyEngine()

const refuse = (status, error, headers) => answer(status, { error }, headers)
const plainly = (type, body) => (_call, response) =>
  Boolean(response.writeHead(200, { 'content-type': type }).end(body))

const PASSING_FAULTS = {
  'a 500': refuse(500, { message: 'oops' }),
  'a reset': (_call, response) => Boolean(response.destroy()),
  'a reset inside the body': (_call, response) => {
    response.writeHead(200, { 'content-type': 'application/json' }).write('{"choi', () => response.destroy())
    return true
  },
  'an error inside a 200': () => ({ error: 'Unexpected endpoint' }),
  'an error on the choice': () => ({
    choices: [{ error: { message: 'provider died' }, message: { content: 'Answer: 1' } }],
  }),
  'no choices': () => ({ choices: [] }),
  'an empty reply': () => completion(''),
  'an answer in the thinking alone': () => completion(null, { reasoning: 'Answer: 1' }),
  'an empty body': plainly('application/json', ''),
  'a web page': plainly('text/html', '<p>Answer: 1</p>'),
}

test.each(Object.entries(PASSING_FAULTS))('%s is tried again', async (_name, fault) => {
  const { run, server } = await runWith(fault)
  expect([run.correct, run.errors, server.count('select')]).toEqual([1, 0, 2])
})

test.each(Object.entries({ ...PASSING_FAULTS, 'a stall': () => true }))(
  '%s is an error, never cached, and resume mends it',
  async (name, fault) => {
    const { run, trace, resume } = await runWith(fault, {
      selector: { retries: 0, timeoutSeconds: name === 'a stall' ? 2 : 600 },
    })
    expect([run.errors, trace.error.stage, trace.selection]).toEqual([1, 'select', null])
    expect(await resume({ selector: { timeoutSeconds: 600 } })).toMatchObject({ errors: 0, correct: 1 })
  },
)

test('Retry-After is waited out', async () => {
  let askedAt
  const { run } = await runWith((call, response) => {
    askedAt = Date.now()
    return refuse(429, { message: 'slow down' }, { 'retry-after': '2' })(call, response)
  })
  expect(run.correct).toBe(1)
  expect(Date.now()).toBeGreaterThanOrEqual(askedAt + 1990)
})

test('under a rate limit fewer calls are sent at once, and none fails', async () => {
  const { context, server, api } = await cupsEngine()
  const load = { open: 0, refused: 0 }
  server.intercept = async (call, response) => {
    if (call.stage === 'detect') return undefined
    if (load.open >= 2 && ++load.refused)
      return refuse(429, { message: 'busy' }, { 'retry-after-ms': '20' })(call, response)
    load.open++
    await sleep(30)
    load.open--
    return undefined
  }
  const patience = { concurrency: 32, retries: 20 }
  const runId = await finishRun(context, {
    name: 'a',
    patches: [server.config, { captioner: patience, reasoner: patience }],
  })
  const run = await api.runs.get({ runId })
  expect(run).toMatchObject({ status: 'done', errors: 0, correct: 24 })
  expect(load.refused).toBeLessThan(run.spent.calls)
})

test('a cut-off answer is asked again with more room, and both are billed', async () => {
  const cutOff = () => completion('Answer: 1', { finish: 'length' })
  const once = await runWith(cutOff)
  expect(once.server.calls.filter(({ stage }) => stage === 'select').map(({ body }) => body.max_tokens)).toEqual([
    4096, 16_384,
  ])
  expect(once.run).toMatchObject({ correct: 1, spent: { byRole: { selector: { calls: 2 } } } })

  const twice = await runWith(cutOff, { times: 2 })
  expect(twice.trace.error.message).toMatch(/cut off/)
  expect((await twice.resume()).correct).toBe(1)
})

test('a caption that reaches every cap is kept, from a model that does not think', async () => {
  const { context, server } = await cupsEngine()
  server.intercept = ({ stage }) => (stage === 'caption' ? completion('Two cups and', { finish: 'length' }) : undefined)
  const runId = await finishRun(context, { name: 'a', limit: 1, patches: [server.config] })
  expect(loadResult(context.db, runId, 1).trace).toMatchObject({ caption: 'Two cups and', error: null })
})

test('refused parameters are swapped or dropped, remembered, and noted', async () => {
  const picky = (call, response) => {
    const param = ['max_tokens', 'temperature'].find((name) => name in call.body)
    const message =
      param === 'max_tokens'
        ? "'max_tokens' is not supported. Use 'max_completion_tokens'."
        : 'Only the default (1) is supported.'
    return param && refuse(400, { message, param, code: 'unsupported_value' })(call, response)
  }
  const { run, server, trace } = await runWith(picky, {
    times: 99,
    limit: 5,
    patches: [{ captioner: { concurrency: 1 }, reasoner: { concurrency: 1 } }],
  })
  expect([run.errors, server.count('select')]).toEqual([0, 7])
  expect(Object.keys(server.calls.at(-1).body).sort()).toEqual([
    'max_completion_tokens',
    'messages',
    'model',
    'seed',
    'stream',
  ])
  expect(trace.calls.at(-1).notes.join()).toMatch(/refuses max_tokens.*refuses temperature/)
})

test('a server that refuses a system message beside an image serves a whole run', async () => {
  const { context, server, api } = await cupsEngine()
  server.intercept = (call, response) => {
    const roles = call.body.messages?.map(({ role }) => role) ?? []
    const refusal = refuse(400, { message: 'Prompting with images is incompatible with system messages.' })
    return call.image && roles.includes('system') ? refusal(call, response) : undefined
  }
  const runId = await finishRun(context, { name: 'a', limit: 1, patches: [server.config] })
  expect(server.calls.filter(({ image }) => image)).toHaveLength(3)
  expect(await api.runs.get({ runId })).toMatchObject({ errors: 0, correct: 1 })
})

test('a silently cut prompt is an error that is billed and not stored, so that a mended server is asked again', async () => {
  const patches = [{ prompts: { answerOne: 'Take care. '.repeat(400) } }]
  const counting = (promptTokens, selector) =>
    runWith(() => completion('Answer: 0', { promptTokens }), { patches, selector })
  const { run, trace, resume } = await counting(512)
  expect([trace.error.message, run.spent.byRole.selector.calls]).toEqual([
    expect.stringMatching(/has cut the prompt/),
    1,
  ])
  expect(await resume()).toMatchObject({ errors: 0, correct: 1, spent: { byRole: { selector: { calls: 2 } } } })
  expect([(await counting(1300)).run.errors, (await counting(512, { checkTokens: false })).run.errors]).toEqual([0, 0])
})

test.each([
  ['a server that drops the image fails its samples', 0, 5],
  ['a model that counts an image as one token does not', 1, 0],
])('%s', async (_name, imageTokens, errors) => {
  const counting = ({ image }) => completion('[33, 100, 467, 900]', { promptTokens: 55 + (image ? imageTokens : 0) })
  const { run, trace, server, resume } = await runWith(counting, {
    stage: null,
    limit: 5,
    patches: [{ method: 'direct' }],
  })
  // One question without the image settles it, and is billed.
  expect([run.errors, server.calls.length, run.spent.calls]).toEqual([errors, 6, 6])
  expect(trace.error?.message).toEqual(
    errors ? expect.stringMatching(/dropped the image: it counted 55 tokens/) : undefined,
  )
  expect(await resume()).toMatchObject({ errors: 0, correct: 2 })
})

test('a Retry-After holds back every call to that server', async () => {
  const { context, server, api } = await cupsEngine()
  const times = []
  server.intercept = async (call, response) => {
    if (times.push(Date.now()) === 1) return refuse(429, { message: 'wait' }, { 'retry-after': '2' })(call, response)
    return void (await sleep(200))
  }
  const captioner = { concurrency: 4 }
  const runId = await finishRun(context, {
    name: 'a',
    limit: 15,
    patches: [server.config, { method: 'direct', captioner }],
  })
  expect((await api.runs.get({ runId })).errors).toBe(0)
  // Only those that were on their way already.
  expect(times.filter((time) => time < times[0] + 1990).length).toBeLessThanOrEqual(4)
})

test('a Retry-After of 0 does not use up the retries at once', async () => {
  const times = []
  const fault = (call, response) =>
    times.push(Date.now()) && refuse(503, { message: 'soon' }, { 'retry-after': '0' })(call, response)
  expect((await runWith(fault, { times: 3 })).run.correct).toBe(1)
  expect(times[2] - times[0]).toBeGreaterThan(1100)
})

test('a prompt that would not tell the model the expression is refused before any call', async () => {
  const { context, server } = await cupsEngine()
  const start = (patch) => finishRun(context, { name: 'a', limit: 1, patches: [server.config, patch] })
  await expect(start({ method: 'direct', prompts: { direct: 'Find it.' } })).rejects.toThrow(
    'prompts.direct has no {query}',
  )
  await expect(start({ prompts: { select: '{primary} {answerRule}' } })).rejects.toThrow(
    'prompts.select has no {query}',
  )
  expect(server.calls).toEqual([])
  await start({ prompts: { direct: 'This method does not read me.', concepts: 'The nouns of {caption}' } })
})

test('a key among the parameters is refused, and its placeholder is filled in the request alone', async () => {
  onTestFinished(() => vi.unstubAllEnvs())
  vi.stubEnv('SELECTOR_KEY', 'sk-for-body')
  const nested = { parameters: { extra: { Authorization: 'sk-for-body' }, eos_token: '</s>' } }
  await expect(runWith(() => undefined, { selector: nested })).rejects.toThrow('holds a key in "Authorization"')
  const selector = { apiKeyEnv: 'SELECTOR_KEY', parameters: { api_key: '{apiKey}', eos_token: '</s>' } }
  const { server, context } = await runWith(() => undefined, { selector })
  expect([server.calls.at(-1).body.api_key, context.db.serialize().includes('sk-for')]).toEqual(['sk-for-body', false])
})

test.each([
  [/refused the key/, refuse(401, { message: 'bad key' })],
  [/no credit/, refuse(402, { message: 'Insufficient Balance' })],
  [/no credit/, refuse(429, { message: 'You exceeded your quota', code: 'insufficient_quota' })],
  [/no credit/, () => ({ error: { code: 402, message: 'add credits' } })],
  [/does not know this model/, refuse(404, { message: 'model not found' })],
  [/is unavailable/, refuse(503, { message: 'loading' })],
  [/limiting the rate/, refuse(429, { message: 'tomorrow' }, { 'retry-after': '86400' })],
])('the run pauses, failing no sample: %s', async (reason, fault) => {
  const { run, resume } = await runWith(fault, { times: 99, limit: 5, selector: { retries: 1 } })
  expect(run).toMatchObject({ status: 'paused', pauseReason: expect.stringMatching(reason), finished: 0 })
  expect(await resume()).toMatchObject({ status: 'done', pauseReason: null, errors: 0, correct: 2 })
})

test('a dead server pauses the run', async () => {
  const dead = await startModelServer()
  dead.close()
  const { run } = await runWith(() => undefined, { limit: 5, selector: { baseUrl: dead.baseUrl, retries: 1 } })
  expect(run).toMatchObject({
    status: 'paused',
    pauseReason: expect.stringMatching(/cannot be reached \(ECONNREFUSED/),
    errors: 0,
  })
})

test('a server that refuses every request pauses the run after a few samples', async () => {
  const { run } = await runWith(refuse(400, { message: 'no such thing' }), { times: 999, limit: 40 })
  expect(run).toMatchObject({
    status: 'paused',
    pauseReason: expect.stringMatching(/failed in a row.*no such thing/),
    errors: 8,
  })
})

test.each([
  [{ tokens: 3000 }, { tokens: null }],
  [{ cost: 3 }, { cost: 1000 }],
])('the cap %j pauses the run until it is raised', async (limits, raised) => {
  const role = { price: { input: 1000, output: 0 }, concurrency: 1 }
  const { run, server, resume } = await runWith(() => undefined, {
    limit: 5,
    patches: [{ limits, captioner: role, reasoner: role }],
  })
  expect(run).toMatchObject({ status: 'paused', pauseReason: expect.stringMatching(/cap/) })
  const asked = server.calls.length
  expect(asked - server.count('detect')).toBeLessThanOrEqual(4)
  expect([(await resume()).status, server.calls.length]).toEqual(['paused', asked])
  await expect(resume({ filter: { minArea: 0 } })).rejects.toThrow(/would alter the results/)
  expect(await resume({ limits: raised })).toMatchObject({ status: 'done', correct: 2 })
})

test('a key reaches its own server alone, and is stored nowhere', async () => {
  onTestFinished(() => vi.unstubAllEnvs())
  for (const name of ['OPENAI_API_KEY', 'OPENAI_ORG_ID']) vi.stubEnv(name, 'sk-for-openai')
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Secret: sk-for-openai')
  vi.stubEnv('SELECTOR_KEY', 'sk-for-selector')
  const echo = (call, response) => refuse(400, { message: `Bad: ${call.headers.authorization}` })(call, response)
  const { server, context, trace } = await runWith(echo, { selector: { apiKeyEnv: 'SELECTOR_KEY' } })
  expect(
    server.calls
      .filter(({ headers }) => JSON.stringify(headers).includes('sk-'))
      .map(({ stage, headers }) => [stage, headers.authorization]),
  ).toEqual([['select', 'Bearer sk-for-selector']])
  expect(trace.error.message).toContain('Bearer [key]')
  expect(context.db.serialize().includes('sk-for')).toBe(false)
})
