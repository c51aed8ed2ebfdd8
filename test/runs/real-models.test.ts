import { expect, test } from 'vitest'
import { parseSettings } from '../../src/core/agent/settings.ts'
import { fromXyxy, iou } from '../../src/core/geometry/box.ts'
import { decodeMask } from '../../src/core/geometry/mask.ts'
import { forOwnPicture } from '../../src/core/methods/own-picture.ts'
import { installedPath } from '../../src/engine/installation.ts'
import { groundPicture } from '../../src/engine/runs/ground-picture.ts'
import { scratchEngine } from '../support/engine.ts'

const path = installedPath('resources', 'demo', 'coffee.jpg')
const cup = fromXyxy([172, 18, 408, 308])

test('both methods run on real weights', async () => {
  const { context } = scratchEngine()
  const groundCup = (settings) =>
    groundPicture(context, { path, query: 'cup of espresso', settings: parseSettings({ ...settings, device: 'cpu' }) })
      .ended

  const evidence = await groundCup({ masks: true })
  expect(evidence.calls.map(({ stage }) => stage)).toEqual(['detect', 'detect', 'rank', 'check', 'segment'])
  expect(new Set(evidence.calls.map(({ device }) => device))).toEqual(new Set(['cpu']))
  expect(iou(evidence.prediction[0], cup)).toBeGreaterThan(0.7)
  const { data, width } = decodeMask(evidence.masks[0])
  expect([data[60 * width + 290], data[380 * width + 20]]).toEqual([1, 0])

  const askOwn = (query) => groundPicture(context, { path, query, settings: forOwnPicture({ device: 'cpu' }) }).ended
  expect(await askOwn('the giraffe')).toMatchObject({ prediction: [], confidence: { reading: 'not-found' } })
  expect(evidence.confidence.reading).toBe('sure')

  const paper = await groundCup({ method: 'paper', filter: { primary: 2 } })
  expect(paper.calls.map(({ stage }) => stage)).toEqual([
    'caption',
    'concepts',
    'detect',
    'describe',
    'describe',
    'select',
  ])
  expect(paper.caption).toMatch(/cup|coffee|tea/i)
  expect(paper.concepts).toContain('cup')
  expect(paper.candidates.some(({ box }) => iou(box, cup) > 0.7)).toBe(true)
  expect(paper.selection.outcome).toBe('chosen')
  expect(paper.calls.at(-1).reply).toMatch(new RegExp(`Answer: ${paper.selection.chosen[0]}$`))
})
