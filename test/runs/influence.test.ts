import * as fc from 'fast-check'
import sharp from 'sharp'
import { expect, onTestFinished, test } from 'vitest'
import { area, fromPoint, fromXyxy, sharedArea } from '../../src/core/geometry/box.ts'
import { partsOfImage, withoutEachWord } from '../../src/core/influence/asks.ts'
import { effectOf, replyIn } from '../../src/core/influence/effect.ts'
import { parseSettings } from '../../src/core/methods/schema.ts'
import { startAgent } from '../support/agent-server.ts'
import { sharedCupsEngine } from '../support/engine.ts'
import { finishRun, LEFT_CUP, RIGHT_CUP } from '../support/seed.ts'

const engine = sharedCupsEngine({ images: 1 })
const size = { width: 600, height: 400 }

/** It reads "right", and gives up a cup whose middle is not white. */
async function readsAndLooks({ query, image }) {
  const [x1, y1, x2, y2] = /right/.test(query) ? RIGHT_CUP : LEFT_CUP
  const pixels = await sharp(Buffer.from(image.split(',')[1], 'base64'))
    .raw()
    .toBuffer()
  return pixels[3 * (((y1 + y2) / 2 + 10) * 600 + (x1 + x2) / 2 + 10)] > 200
    ? { bbox_xyxy: [x1, y1, x2, y2] }
    : { bbox_xyxy: null }
}

test.each([
  ['reads and looks', readsAndLooks, { 1: 'moved' }, { 7: 'lost' }],
  ['ignores the words', ({ image }) => readsAndLooks({ query: 'right', image }), {}, { 7: 'lost' }],
  ['ignores the image', ({ query }) => ({ bbox_xyxy: /right/.test(query) ? RIGHT_CUP : LEFT_CUP }), { 1: 'moved' }, {}],
])('an agent that %s shows it, in the number of calls that was stated', async (_, answer, ofWords, ofParts) => {
  const [{ api }, { agent, requests, close }] = [await engine(), await startAgent(answer)]
  onTestFinished(close)
  const query = 'the right white cup'
  const subject = { image: 1, settings: parseSettings({ agent }) }
  const studies = [withoutEachWord(query), partsOfImage(size, 12).map((cover) => ({ query, cover }))]
  const { calls } = await api.traces.estimate({ ...subject, asks: [{ query }, ...studies.flat()] })
  expect([calls, requests.length]).toEqual([17, 0])

  const { prediction } = await api.traces.ground({ ...subject, query })
  const found = [{}, {}]
  for (const [study, asks] of studies.entries())
    for (const [at, ask] of asks.entries()) {
      const { kind } = effectOf(prediction, replyIn(await api.traces.ground({ ...subject, ...ask })), size)
      if (kind !== 'same') found[study][at] = kind
    }
  expect([...found, requests.length]).toEqual([ofWords, ofParts, calls])
})

test("a chat model's price is stated, and the run's replies answer no covered image", async () => {
  const { api, context, server } = await engine()
  const price = { input: 2, output: 10 }
  const runId = await finishRun(context, {
    name: 'a',
    patches: [server.config, { captioner: { price }, reasoner: { price } }],
  })
  const { run } = await api.traces.get({ sampleId: 1, runId })
  const subject = { image: 1, settings: run.settings, from: { runId, sampleId: 1 } }
  const covered = { query: 'left cup', cover: fromXyxy([0, 0, 100, 100]) }
  const [word, part] = [
    await api.traces.estimate({ ...subject, asks: [{ query: 'cup' }] }),
    await api.traces.estimate({ ...subject, asks: [covered] }),
  ]
  expect(word.cost).toBeGreaterThan(0)
  expect(part.cost).toBeGreaterThan(word.cost)
  const { calls } = await api.traces.ground({ ...subject, ...covered })
  expect(calls.filter(({ view, role }) => view || role === 'detector').map(({ cached }) => cached)).toEqual(
    Array(4).fill(false),
  )
})

test('each word is left out once, and signs are no words', () => {
  expect(withoutEachWord(' cup ,  the red cup').map(({ query }) => query)).toEqual([
    ', the red cup',
    'cup , red cup',
    'cup , the cup',
    'cup , the red',
  ])
  expect(withoutEachWord('cup .')).toEqual([])
})

test('the parts tile any image, and are never many more than were asked for', async () => {
  const side = fc.integer({ min: 1, max: 9000 })
  await fc.assert(
    fc.property(side, side, fc.constantFrom(12, 24, 48), (width, height, count) => {
      const parts = partsOfImage({ width, height }, count)
      expect(parts.reduce((sum, part) => sum + area(part), 0)).toBe(width * height)
      expect(parts.every((part) => parts.filter((other) => sharedArea(part, other) > 0).length === 1)).toBe(true)
      expect(parts.length).toBeLessThanOrEqual(1.5 * count)
    }),
    { seed: 11, numRuns: 200 },
  )
})

const box = fromXyxy([0, 0, 100, 100])
test.each([
  [[box], [fromXyxy([0, 0, 100, 95])], null, 'same', 0.05],
  [[box], [fromXyxy([0, 0, 100, 70])], null, 'shifted', 0.3],
  [[box], [box, fromXyxy([200, 0, 300, 100])], null, 'moved', 1],
  [[fromPoint(50, 50)], [fromPoint(53, 54)], null, 'same', 0.07],
  [[fromPoint(50, 50)], [fromPoint(250, 50)], null, 'moved', 1],
  [[], [], null, 'same', 0],
  [[], [box], null, 'gained', 1],
  [[box], [], 'The server is down.', 'failed', null],
])('effect %#', (before, prediction, error, kind, change) => {
  expect(effectOf(before, { prediction, error }, size)).toEqual({ kind, change: change && expect.closeTo(change) })
})
