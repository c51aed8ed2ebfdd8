import { expect, test } from 'vitest'
import { scratchEngine } from '../support/engine.ts'
import { faultyEngine } from '../support/faults.ts'
import { answer, completion, scriptedReply } from '../support/model-server.ts'
import { finishRun } from '../support/seed.ts'

const { runWith } = faultyEngine()

const CAPTION = 'Two cups stand on a table.'
const capOf = ({ body }) => body.max_tokens ?? body.max_completion_tokens
const capsOf = (server, stage) => server.calls.filter((call) => call.stage === stage).map(capOf)
const musing = (tokens) => 'hmm '.repeat(tokens)
const exhausted = answer(400, {
  error: {
    message:
      'Could not finish the message because max_tokens or model output limit was reached. Please try again with higher max_tokens.',
    type: 'invalid_request_error',
    param: null,
    code: null,
  },
})

/** How a reply looks when the cap falls inside the thinking, and when it does not. */
const STYLES = {
  'a template that holds the opening tag': [
    (call) => completion(musing(capOf(call)), { finish: 'length' }),
    (text, options) => completion(`${musing(20)}</think>\n${text}`, options),
  ],
  'both tags': [
    (call) => completion(`<think>${musing(capOf(call))}`, { finish: 'length' }),
    (text, options) => completion(`<think>${musing(20)}</think>${text}`, options),
  ],
  'a field of its own': [
    () => completion(null, { finish: 'length', reasoning_content: musing(20) }),
    (text, options) => completion(text, { ...options, reasoning_content: musing(20) }),
  ],
  "OpenAI's 400": [exhausted, completion],
  "Gemini's choice with no message": [() => ({ choices: [{ finish_reason: 'length', index: 0 }] }), completion],
}

function thinker(style, tokens) {
  const [cut, whole] = STYLES[style]
  return (call, response) => {
    if (call.stage === 'detect') return undefined
    const [room, text] = [capOf(call) - tokens, scriptedReply(call) ?? 'ready']
    if (room <= 0) return cut(call, response)
    return room * 4 < text.length ? whole(text.slice(0, room * 4), { finish: 'length' }) : whole(text)
  }
}

// At 1,598 the second cap falls inside the caption.
const CASES = Object.keys(STYLES).flatMap((style) => [
  [style, 1500, [400, 1600]],
  [style, 1598, [400, 1600, 6400]],
])

test.each(CASES)('with %s and %i tokens of thinking, prose is whole', async (style, tokens, caps) => {
  const { run, trace, server } = await runWith(thinker(style, tokens), { stage: null })
  expect([run.errors, run.correct, trace.caption]).toEqual([0, 1, CAPTION])
  for (const { description } of trace.candidates) expect(description).toMatch(/^A cup at \[.*\]\.$/)
  expect(server.calls.filter(({ prompt }) => prompt.includes('hmm'))).toEqual([])
  expect(capsOf(server, 'caption')).toEqual(caps)
  expect(capsOf(server, 'describe')).toEqual([caps.at(-1), caps.at(-1)])
  expect(run.spent.byRole.captioner.calls).toBe(caps.length + 2)
})

const inline = (tokens) => thinker('a template that holds the opening tag', tokens)

test('the cap that worked is remembered by the workspace, for that model alone', async () => {
  const { context, server } = await runWith(inline(1500), { stage: null })
  const later = scratchEngine(context.workspace).context
  await finishRun(later, { name: 'again', from: 'a', patches: [{ repeat: 1 }] })
  await finishRun(later, { name: 'other', from: 'a', patches: [{ captioner: { model: 'contrary' } }] })
  expect(capsOf(server, 'caption')).toEqual([400, 1600, 1600, 400, 1600])
})

test.each([
  [{}, [400, 1600, 6400, 16_384]],
  [{ maxTokens: 100 }, [100, 400]],
])('thinking that never ends is an error, and no caption (%j)', async (captioner, caps) => {
  const { trace, server } = await runWith(inline(99_999), { stage: null, patches: [{ captioner }] })
  expect(trace).toMatchObject({ caption: null, error: { stage: 'caption', message: expect.stringMatching(/cut off/) } })
  expect(capsOf(server, 'caption')).toEqual(caps)
})

const rambling = (call) => completion('cup '.repeat(capOf(call)), { finish: 'length' })

test('a model that only rambles keeps its shortest description, after one more try', async () => {
  const { trace, server } = await runWith(rambling, { stage: 'describe', times: 99 })
  expect(capsOf(server, 'describe').sort((a, b) => a - b)).toEqual([400, 400, 1600, 1600])
  expect(trace.candidates[0].description).toBe('cup '.repeat(400).trim())
})

test("a user's own cap still cuts the prose of a model that does not think", async () => {
  const { trace, server } = await runWith(rambling, { stage: 'caption', patches: [{ captioner: { maxTokens: 3 } }] })
  expect([trace.caption, capsOf(server, 'caption')]).toEqual(['cup cup cup', [3]])
})
