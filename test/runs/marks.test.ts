import sharp from 'sharp'
import { expect, test } from 'vitest'
import { sharedArea } from '../../src/core/geometry/box.ts'
import { placeTags } from '../../src/engine/models/vision/pixels/tags.ts'
import { loadResult } from '../../src/engine/store/results.ts'
import { cupsEngine } from '../support/engine.ts'
import { answer } from '../support/model-server.ts'
import { finishRun } from '../support/seed.ts'

const imagesOf = ({ body }) => body.messages[0].content.flatMap((part) => part.image_url?.url ?? [])
const widthOf = async (url) => (await sharp(Buffer.from(url.split(',')[1], 'base64')).metadata()).width

async function runMarks(patch, intercept, limit = 1) {
  const { context, server } = await cupsEngine({ images: 1 })
  server.intercept = intercept
  const patches = [server.config, { method: 'marks', captioner: { concurrency: 1 } }, patch]
  const runId = await finishRun(context, { name: 'a', limit, patches })
  const chats = server.calls.filter(({ stage }) => stage !== 'detect')
  return { chats, trace: loadResult(context.db, runId, 1).trace }
}

test('a sample costs one call, with the clean image and then the marked one', async () => {
  const { chats, trace } = await runMarks({})
  expect([chats.length, trace.selection.chosen]).toEqual([1, [0]])
  expect(await Promise.all(imagesOf(chats[0]).map(widthOf))).toEqual([600, 648])
  // No coordinates, and no class name but the expression's.
  expect(chats[0].prompt.replace(trace.query, '')).not.toMatch(/\d\.\d|cup|person/)
})

test.each([
  [400, 'At most 1 image(s) may be provided in one request.'],
  [500, 'this model only supports one image while more than one image requested'],
])('a server that takes one image gets the marked one (%i)', async (status, message) => {
  const refuse = (call, response) =>
    call.stage === 'select' && imagesOf(call).length > 1
      ? answer(status, { error: { message } })(call, response)
      : undefined
  const { chats, trace } = await runMarks({}, refuse, 2)
  expect(chats.map((call) => imagesOf(call).length)).toEqual([2, 1, 1])
  expect(await widthOf(imagesOf(chats[1])[0])).toBe(648)
  expect(trace.calls.at(-1).notes.join()).toMatch(/takes one image/)
})

test('a refusal that names what to look for gets one more round, and the trace has both', async () => {
  const script = ({ stage, prompt, body }) => {
    if (stage === 'detect' && body.concepts[0] === 'mug')
      return { detections: [{ bbox_xyxy: [5, 5, 25, 25], score: 0.01, concept: 'mug' }] }
    if (prompt.includes('Look for:')) return 'Reasoning Step 1: It has no box.\n**Look for:** mug, beaker\nAnswer: none'
  }
  const { chats, trace } = await runMarks({ marks: { lookAgain: true } }, script)
  expect(chats).toHaveLength(2)
  expect(trace).toMatchObject({
    refused: { selection: { outcome: 'rejected', steps: ['It has no box.'] } },
    concepts: ['mug', 'beaker'],
    prediction: [{ x1: 5, y2: 25 }],
  })
  expect(trace.refused.concepts).toContain('cup')
  const plain = await runMarks({ marks: { lookAgain: true } }, ({ stage }) =>
    stage === 'select' ? 'Answer: none' : undefined,
  )
  expect([plain.chats.length, plain.trace.selection.outcome]).toEqual([1, 'rejected'])
})

test('among crowded boxes every tag touches its own, and none another tag', () => {
  let state = 7
  const below = (limit) => {
    state = (state * 48_271) % 2_147_483_647
    return state % limit
  }
  const image = { width: 688, height: 528, data: new Uint8Array(688 * 528 * 3) }
  for (let round = 0; round < 20; round++) {
    const marks = Array.from({ length: 10 }, (_, number) => {
      const [x1, y1] = [24 + below(4) * 60, 24 + below(3) * 60]
      return { number: number * 3, box: { x1, y1, x2: x1 + 40 + below(400), y2: y1 + 40 + below(300) } }
    })
    const tags = placeTags(image, marks, 2)
    for (const [at, { x1, y1, x2, y2 }] of tags.entries()) {
      const near = { x1: x1 - 2, y1: y1 - 2, x2: x2 + 2, y2: y2 + 2 }
      expect(sharedArea(near, marks[at].box)).toBeGreaterThan(0)
      expect(tags.filter((tag) => sharedArea(tag, near) > 0)).toHaveLength(1)
    }
  }
})
