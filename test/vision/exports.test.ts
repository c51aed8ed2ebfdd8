import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { InputError } from '../../src/core/errors.ts'
import { clip, fromXyxy, iou, toXyxy } from '../../src/core/geometry/box.ts'
import { identityOf } from '../../src/engine/models/weights/catalogue.ts'
import { expectNear, fixturePath, withExport } from './support.ts'

/** Where `reference/exports.py ultralytics --out` wrote an export that is not ours to commit. */
const outside = process.env.GROUNDSCOPE_TEST_EXPORTS

async function expectReference(detect, path) {
  const reference = JSON.parse(readFileSync(path, 'utf8'))
  const { detections } = await detect(Object.keys(reference))
  for (const [phrase, rows] of Object.entries(reference))
    for (const row of rows) {
      const box = clip(fromXyxy(row), { width: 600, height: 400 })
      const found = detections
        .filter(({ concept }) => concept === phrase)
        .reduce((best, each) => (iou(each.box, box) > iou(best.box, box) ? each : best))
      expectNear(toXyxy(found.box), toXyxy(box), 0.1)
      expectNear(Math.log(found.score / (1 - found.score)), row[4], 0.02)
    }
}

/** Our kernel runs in each of the two encoder layers, between the parts of the join. */
const DINO_RUNS = ['dino-text', 'dino-join', 'dino-join', 'dino-join']

test.each([
  ['owlvit-base-patch32', 'owlvit-export', 'owlvit-export', ['owl-text', 'owl-join']],
  ['owlv2-base-patch16-ensemble', 'owlv2', 'owlv2', ['owl-text', 'owl-join']],
  ['grounding-dino-tiny', 'grounding-dino', 'grounding-dino', DINO_RUNS],
  ['yolo-world-v2-s', 'yolo-s-layout', 'yolo-layouts', ['clip-text', 'yolo-text', 'yolo-join']],
  ['yolo-world-v2-xl', 'yolo-xl-layout', 'yolo-layouts', ['clip-text', 'yolo-text', 'yolo-join']],
])(
  '%s from %s finds what its reference code finds, and encodes an image once',
  async (id, name, reference, laterRuns) => {
    const { detect } = await withExport(id, name)
    await expectReference(detect, fixturePath(`${reference}.json`))
    expect(await detect(['cup', 'table'])).toMatchObject({ graphRuns: laterRuns, notes: ['Ran on cpu.'] })
  },
)

test('with rewriting turned off, an export runs without our kernel, and its calls are stored apart', async () => {
  const { detect, model } = await withExport('grounding-dino-tiny', 'grounding-dino')
  const rewritten = identityOf(model)
  model.rewrite = false
  expect((await detect(['cup'])).graphRuns).toEqual(['dino-image', 'dino-text', 'dino-join'])
  expect(identityOf(model)).not.toBe(rewritten)
})

test.skipIf(!outside)('YOLO-World finds what Ultralytics finds (needs GROUNDSCOPE_TEST_EXPORTS)', async () => {
  const { detect } = await withExport('yolo-world-v2-s', 'ultralytics', outside)
  await expectReference(detect, join(outside, 'ultralytics.json'))
})

test('an export of another model is refused with its tensors named', async () => {
  const { detect } = await withExport('grounding-dino-tiny', 'owlv2')
  const error = await detect(['cup']).catch((caught) => caught)
  expect(error).toBeInstanceOf(InputError)
  expect(error.message).toMatch(/not a usable Grounding DINO export: it has no input pixel_mask/)
  expect(error.message).toContain('its input input_ids is int64 [free, 16], not int64 [1, free]')
})

test('a replaced export is another model, and a damaged one is refused', async () => {
  const { detect, model } = await withExport('yolo-world-v2-s', 'yolo-s-layout')
  await detect(['cup'])
  const before = identityOf(model)
  for (const content of [readFileSync(model.path).subarray(0, 3000), '<html>Not found</html>', '']) {
    writeFileSync(model.path, content)
    expect(identityOf(model)).not.toBe(before)
    await expect(detect(['cup'])).rejects.toThrow(/Cannot read the model .*own\.onnx: it /)
  }
  expect(() => identityOf({ ...model, path: `${model.path}.gone` })).toThrow(InputError)
})
