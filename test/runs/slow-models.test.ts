import { expect, test } from 'vitest'
import { iou } from '../../src/core/geometry/box.ts'
import { decodeMask } from '../../src/core/geometry/mask.ts'
import { CUP, groundCup } from '../support/coffee.ts'
import { scratchEngine } from '../support/engine.ts'

test('a chosen box becomes a mask on real weights', async () => {
  const { calls, masks } = await groundCup(scratchEngine().context, { masks: true })
  expect(calls.at(-1)).toMatchObject({ stage: 'segment', device: 'cpu' })
  const { data, width } = decodeMask(masks[0])
  expect([data[60 * width + 290], data[380 * width + 20]]).toEqual([1, 0])
})

test("the paper's method runs on real weights", async () => {
  const paper = await groundCup(scratchEngine().context, { method: 'paper', filter: { primary: 2 } })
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
  expect(paper.candidates.some(({ box }) => iou(box, CUP) > 0.7)).toBe(true)
  expect(paper.selection.outcome).toBe('chosen')
  expect(paper.calls.at(-1).reply).toMatch(new RegExp(`Answer: ${paper.selection.chosen[0]}$`))
})
