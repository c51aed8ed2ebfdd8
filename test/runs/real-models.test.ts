import { expect, test } from 'vitest'
import { iou } from '../../src/core/geometry/box.ts'
import { configFrom } from '../../src/core/runs/layers.ts'
import { groundImage } from '../../src/engine/runs/ground-image.ts'
import { COFFEE, CUP, groundCup } from '../support/coffee.ts'
import { scratchEngine } from '../support/engine.ts'

test('the default method finds what is there, and not what is absent, on real weights', async () => {
  const { context } = scratchEngine()
  const evidence = await groundCup(context, {})
  expect(evidence.calls.map(({ stage }) => stage)).toEqual(['detect', 'detect', 'rank', 'check', 'check'])
  expect(new Set(evidence.calls.map(({ device }) => device))).toEqual(new Set(['cpu']))
  expect(iou(evidence.prediction[0], CUP)).toBeGreaterThan(0.6)
  expect(evidence.confidence.reading).toBe('sure')

  const absent = {
    path: COFFEE,
    query: 'the giraffe',
    settings: configFrom({ isForOwnImage: true, patches: [{ device: 'cpu' }] }).settings,
  }
  expect(await groundImage(context, absent).ended).toMatchObject({
    prediction: [],
    confidence: { reading: 'not-found' },
  })
})
