import { expect, onTestFinished, test } from 'vitest'
import { fromXyxy } from '../../src/core/geometry/box.ts'
import { optionScores } from '../../src/engine/models/vision/chat/probabilities.ts'
import { loadSmolVlm } from '../../src/engine/models/vision/chat/smolvlm.ts'
import { loadSmolVlmTokenizer } from '../../src/engine/models/vision/chat/smolvlm-tokenizer.ts'
import { Graphs } from '../../src/engine/models/vision/runtime/graphs.ts'
import { coffee, expectNear, fixture, realModel } from './support.ts'

const { vision, model, folder } = realModel('smolvlm-256m-instruct')
const reference = fixture('smolvlm.json')
const whole = { kind: 'whole' }
const chat = (request) =>
  vision.chat({ model, image: coffee(), request: { maxTokens: 16, temperature: 0, repeat: 0, ...request } })

test('tokens are those of the tokenizers library, and special tokens in text stay text', async () => {
  const { encode, decode } = await loadSmolVlmTokenizer(folder)
  for (const [text, ids] of Object.entries(reference.tokens)) {
    expect(encode(text)).toEqual(ids)
    expect(decode(ids)).toBe(text)
  }
  expect(decode(encode('<image><end_of_utterance><|im_start|>'))).toBe('<image><end_of_utterance><|im_start|>')
})

test('the greedy reply about an image is that of transformers', async () => {
  const { prompt, ...expected } = reference.caption
  expect(await chat({ prompt, view: whole })).toMatchObject({ ...expected, completionTokens: 16, truncated: true })
})

test('so is the reply to a text that takes several passes to read', async () => {
  const { prompt, ...expected } = reference.textOnly
  expect(await chat({ prompt })).toMatchObject(expected)
})

test.each([
  ['fp32', 0.005],
  ['int8', 1],
])('in %s the odds of an answer are those of transformers', async (precision, tolerance) => {
  const { box, question, yesLogOdds } = reference.check
  const graphs = new Graphs(folder, 'cpu')
  onTestFinished(() => graphs.release())
  const loaded = await loadSmolVlm(graphs, { precision })
  const score = await loaded.scoreAnswer(coffee(), { kind: 'crop', box: fromXyxy(box) }, question)
  const either = (a, b) => Math.exp(score(a)) + Math.exp(score(b))
  expectNear(Math.log(either(' Yes', ' yes') / either(' No', ' no')), yesLogOdds, tolerance)
})

test('in 8 bits a reply begins the same', async () => {
  const counting = { prompt: 'Count to ten: one, two, three,', maxTokens: 4, temperature: 0, repeat: 0 }
  const reply = await vision.chat({ model: { ...model, precision: 'int8' }, image: coffee(), request: counting })
  // The second token is a close call, which a processor without VNNI rounds the other way.
  expect(reply.text.split(/\b/)[0]).toBe((await chat(counting)).text.split(/\b/)[0])
  expect(reply.graphRuns.at(-1)).toBe('smolvlm-decoder-int8')
})

test('sampling follows the repeat number', async () => {
  const sample = async (repeat) =>
    (await chat({ prompt: 'Describe this image.', view: whole, temperature: 1, maxTokens: 8, repeat })).text
  const first = await sample(1)
  expect(await sample(1)).toBe(first)
  expect(await sample(2)).not.toBe(first)
})

test.each([0, 3])('an ending is forced to the likeliest option after %i free tokens', async (maxTokens) => {
  const ending = { prefix: 'Answer:', options: ['a sleeping dog', 'a cup of coffee', 'a red car'] }
  const reply = await chat({ prompt: 'What is this?', view: whole, maxTokens, ending })
  expect(reply.text.split('\n').at(-1)).toBe('Answer: a cup of coffee')
  expect(reply.text.includes('\n')).toBe(maxTokens > 0)
  expect(reply.truncated).toBe(false)
  expect(reply.notes.join()).toMatch(/forced/)
})

test('an option does not win on the strength of a longer one that it begins', () => {
  const distribution = (...probabilities) => Float32Array.from(probabilities, Math.log)
  const [first, afterOne, last] = [distribution(0.1, 0.6, 0.3), distribution(0.9, 0.05, 0.05), distribution(1, 0, 0)]
  const distributions = [
    [first, afterOne],
    [first, afterOne, last],
    [first, last],
  ]
  expectNear(optionScores([[1], [1, 0], [2]], distributions).map(Math.exp), [0.06, 0.54, 0.3], 1e-6)
})

test('a prompt past the context is refused', async () => {
  await expect(chat({ prompt: 'word '.repeat(9000) })).rejects.toThrow(/context holds 8192/)
})
