import { expect, test } from 'vitest'
import { configFrom } from '../../src/core/runs/layers.ts'
import { detectorOf } from '../../src/engine/runs/calls.ts'

test.each([
  [{}, 'int8'],
  [{ precision: 'fp32' }, 'fp32'],
  [{ method: 'paper' }, undefined],
  [{ method: 'paper', select: { evidence: true } }, undefined],
  [{ detector: { model: 'yolo-world-v2-s' } }, undefined],
  [{ detector: { path: 'mine.onnx' } }, undefined],
])("only the evidence method's default detector follows the precision: %j", (patch, precision) => {
  expect(detectorOf(configFrom({ patches: [patch] }).record.config).precision).toBe(precision)
})
