import { describe, expect, test } from 'vitest'
import { fromXyxy, toXyxy } from '../../src/core/geometry/box.ts'
import { maskIou } from '../support/masks.ts'
import { coffee, expectNear, realModel, withExport } from './support.ts'

const device = process.env.GROUNDSCOPE_TEST_DEVICE
const cup = fromXyxy([172, 18, 408, 308])

async function onBoth(work) {
  const results = [await work('cpu'), await work(device)]
  expect(results.map((result) => result.device)).toEqual(['cpu', device])
  return results
}

function expectSameBest(results) {
  const [there, here] = results.map(({ detections }) => detections.slice(0, 3))
  expectNear(
    here.map(({ box }) => toXyxy(box)),
    there.map(({ box }) => toXyxy(box)),
    0.1,
  )
  expectNear(
    here.map(({ score }) => score),
    there.map(({ score }) => score),
    0.001,
  )
}

// A software driver takes minutes for one image.
describe.skipIf(!device)(
  'every graph answers as on the CPU (needs GROUNDSCOPE_TEST_DEVICE)',
  { timeout: 3_600_000 },
  () => {
    test.each([
      ['owlv2-base-patch16-ensemble', 'owlv2'],
      ['grounding-dino-tiny', 'grounding-dino'],
      ['yolo-world-v2-s', 'yolo-s-layout'],
      ['yolo-world-v2-xl', 'yolo-xl-layout'],
    ])('%s, with random weights', async (id, name) => {
      const { detect } = await withExport(id, name)
      expectSameBest(await onBoth((on) => detect(['cup'], on)))
    })

    describe('OWL-ViT', () => {
      const { vision, model } = realModel('owlvit-base-patch32')
      test('boxes', async () => {
        const call = { image: coffee(), concepts: ['cup', 'a silver spoon'], template: '{concept}', minScore: 0 }
        expectSameBest(await onBoth((on) => vision.detect({ ...call, model: { ...model, device: on } })))
      })
    })

    describe('SigLIP 2', () => {
      const { vision, model } = realModel('siglip2-base-patch16-224')
      test('a match', async () => {
        const call = { image: coffee(), phrases: ['a cup', 'a silver spoon'], boxes: [cup] }
        const results = await onBoth((on) => vision.match({ ...call, model: { ...model, device: on } }))
        expectNear(...results.map(({ logits }) => logits), 0.01)
      })
    })

    describe('SmolVLM', () => {
      const { vision, model } = realModel('smolvlm-256m-instruct')
      test.each(['fp32', 'int8'])('a probe and a reply in %s', async (precision) => {
        const call = (on, request) => ({ model: { ...model, precision, device: on }, image: coffee(), request })
        // A named device is refused unless its probe agrees with the CPU's.
        await onBoth((on) => vision.admit({ ...model, precision, device: on }))
        const counting = { prompt: 'Count to ten: one, two, three,', maxTokens: 3, temperature: 0, repeat: 0 }
        const [there, here] = await onBoth((on) => vision.chat(call(on, counting)))
        // In 8 bits, rounding alone can change a word.
        if (precision === 'fp32') expect(here.text).toBe(there.text)
        else expect(here.graphRuns).toContain('smolvlm-decoder-int8')
      })
    })

    describe('SAM', () => {
      const { vision, model } = realModel('sam-vit-base')
      test('a mask', async () => {
        const masks = await onBoth((on) =>
          vision.segment({ model: { ...model, device: on }, image: coffee(), box: cup }),
        )
        expect(maskIou(...masks.map(({ mask }) => mask))).toBeGreaterThan(0.999)
      })
    })
  },
)
