import { expect, test, vi } from 'vitest'
import { cupsEngine } from '../support/engine.ts'
import { rectangle, rle } from '../support/masks.ts'
import { finishRun } from '../support/seed.ts'

const IMAGE = { width: 600, height: 400 }

/** A run whose every predicted mask is the same 100 x 100 square. */
async function runAgainst(trueMasks) {
  const { context, api, server } = await cupsEngine({ images: 1 })
  const insert = context.db.prepare('INSERT INTO segmentations VALUES (?, ?)')
  for (const [index, mask] of trueMasks.entries()) insert.run(index + 1, JSON.stringify(mask))
  vi.spyOn(context.weights, 'ensure').mockResolvedValue()
  const mask = rle(rectangle(0, 0, 100, 100), IMAGE)
  vi.spyOn(context.vision, 'segment').mockResolvedValue({ mask, notes: [], durationMs: 1 })
  const runId = await finishRun(context, { name: 'a', patches: [server.config, { masks: true }] })
  const scores = context.db.prepare('SELECT mask_iou FROM results ORDER BY sample_id').pluck().all()
  return { scores, report: await api.analysis.report({ runId }) }
}

test('masks are scored against polygons and RLE, a rejection scores 0, and the mean is over the true masks', async () => {
  const square = rectangle(0, 0, 100, 100)
  const { scores, report } = await runAgainst([
    square,
    rle(rectangle(0, 0, 100, 200), IMAGE),
    rectangle(75, 0, 125, 100),
    square,
  ])
  expect(scores).toEqual([1, 0.5, 0.2, 0, null])
  expect([report.masks, report.maskIou]).toEqual([4, expect.closeTo(0.425)])
})

test.each([
  ['of another size', rle(rectangle(0, 0, 10, 10), { width: 60, height: 40 })],
  ['whose runs are too short', { size: [400, 600], counts: [5, 5] }],
])('a true mask %s is left out with a warning, and the run goes on', async (_, unfit) => {
  const { scores, report } = await runAgainst([unfit, rectangle(0, 0, 100, 100)])
  expect(scores.slice(0, 2)).toEqual([null, 1])
  expect(report).toMatchObject({ status: 'done', correct: 2, masks: 1 })
  expect(report.warnings).toContainEqual(expect.stringContaining('do not fit their image'))
})
