import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { faultyEngine } from '../support/faults.ts'

const { runWith } = faultyEngine()

test.each([
  ['select', 200],
  ['select', 500],
  ['detect', 200],
])('a huge reply to %s, with status %i, is refused unread', async (stage, status) => {
  let megabytes = 0
  function* flood() {
    while (++megabytes < 1500) yield Buffer.alloc(1e6, ' ')
  }
  const fault = (_call, response) => {
    response.writeHead(status, { 'content-type': 'application/json' })
    pipeline(Readable.from(flood(), { highWaterMark: 1 }), response).catch(() => {})
    return true
  }
  const { trace, server } = await runWith(fault, { stage, times: 99 })
  expect(trace.error).toMatchObject({ stage, message: expect.stringContaining('over the limit of 8 MB') })
  expect(server.count(stage)).toBe(1)
  expect(megabytes).toBeLessThan(100)
})

test('the limit is on the unpacked reply', async () => {
  const headers = { 'content-type': 'application/json', 'content-encoding': 'gzip' }
  const { trace } = await runWith(
    (_call, response) => !!response.writeHead(200, headers).end(gzipSync(Buffer.alloc(9e6))),
  )
  expect(trace.error.message).toContain('over the limit of 8 MB')
})

const detecting = (boxes) => {
  const detections = boxes.map((bbox_xyxy, index) => ({ bbox_xyxy, score: (index + 1) / boxes.length, concept: 'cup' }))
  return runWith(() => ({ detections }), { stage: 'detect' })
}
const CUP = [20, 40, 280, 360]

test.each([
  [/over the limit of 10,000 boxes/, Array(10_001).fill(CUP)],
  [/\[340, 80, 240, 260\] has inverted corners/, [CUP, [340, 80, 240, 260]]],
  [/fractions of the image; bbox_xyxy is in pixels, here of 600 x 400/, [[0.03, 0.1, 0.47, 1.002]]],
])("a detector's wrong boxes are an error that is not stored: %s", async (cause, boxes) => {
  const { trace, resume } = await detecting(boxes)
  expect(trace.error).toMatchObject({ stage: 'detect', message: expect.stringMatching(cause) })
  expect(await resume()).toMatchObject({ errors: 0, correct: 1 })
})

test('boxes that are left out are counted in the trace', async () => {
  const { trace } = await detecting([...Array(1200).fill(CUP), [700, 500, 900, 800]])
  expect(trace.detections).toHaveLength(1000)
  expect(trace.detections[0].score).toBe(1200 / 1201)
  expect(trace.calls.find(({ stage }) => stage === 'detect').notes).toEqual([
    '1 of 1201 boxes had no area in the image, and were left out.',
    'Only the best 1000 boxes were kept.',
  ])
})
