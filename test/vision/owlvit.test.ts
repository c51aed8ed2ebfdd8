import { expect, test } from 'vitest'
import { InputError } from '../../src/core/errors.ts'
import { clip, fromXyxy, iou, toXyxy } from '../../src/core/geometry/box.ts'
import { loadClipTokenizer } from '../../src/engine/models/vision/detectors/clip-tokenizer.ts'
import { coffee, expectNear, fixture, realModel } from './support.ts'

const { vision, model, folder } = realModel('owlvit-base-patch32')
const reference = fixture('owlvit.json')
const boxes = reference.boxes.map((box) => clip(fromXyxy(box), { width: 600, height: 400 }))
const search = { model, image: coffee(), template: 'a photo of a {concept}', minScore: 0.05 }

test('tokens are those of transformers', async () => {
  const tokenize = await loadClipTokenizer(folder, 77)
  for (const [text, ids] of Object.entries(reference.tokens)) expect(tokenize(text)).toEqual(ids)
})

test('logits are those of transformers, also for a phrase past the token limit', async () => {
  const { logits } = await vision.scoreBoxes({ ...search, phrases: reference.phrases, boxes, minOverlap: 0.999 })
  expectNear(logits, reference.logits, 0.005)
})

test('detections are the reference boxes that reach the threshold, best first', async () => {
  const concepts = ['cup', 'spoon']
  const expected = concepts
    .flatMap((concept, row) =>
      boxes.map((box, index) => ({ concept, box, score: 1 / (1 + Math.exp(-reference.logits[row][index])) })),
    )
    .filter(({ score }) => score >= search.minScore)
    .sort((a, b) => b.score - a.score)
  const { detections, notes } = await vision.detect({ ...search, concepts })
  expect(new Set(detections.map(({ concept }) => concept))).toEqual(new Set(concepts))
  const numbers = ({ box, score }) => [...toXyxy(box), score * 100]
  expectNear(detections.map(numbers), expected.map(numbers), 0.1)
  expect(notes).toEqual(['Ran on cpu.'])
})

test('in 8 bits, the best box of each phrase and its logit are near those of transformers', async () => {
  const call = { ...search, model: { ...model, precision: 'int8' }, template: '{concept}', minScore: 0.01 }
  for (const row of [0, 1]) {
    const [{ box, score }] = (await vision.detect({ ...call, concepts: [reference.phrases[row]] })).detections
    const best = Math.max(...reference.logits[row])
    expect(iou(box, boxes[reference.logits[row].indexOf(best)])).toBeGreaterThan(0.9)
    expectNear([Math.log(score / (1 - score))], [best], 0.7)
  }
})

test('an image is encoded once, and so is a phrase', async () => {
  const runs = async (hash, concepts) => (await vision.detect({ ...search, image: coffee(hash), concepts })).graphRuns
  expect(await runs('unseen', ['table', 'plate'])).toEqual(['owlvit-text', 'owlvit-image'])
  expect(await runs('unseen', ['plate', 'drink'])).toEqual(['owlvit-text'])
  expect(await runs('unseen', ['drink', 'table'])).toEqual([])
  expect(await runs('coffee', [])).toEqual([])
})

test('a box that no detection overlaps still gets a finite logit', async () => {
  const speck = [{ x1: 1, y1: 1, x2: 2, y2: 2 }]
  const { logits } = await vision.scoreBoxes({ ...search, phrases: ['cup'], boxes: speck, minOverlap: 0.6 })
  expect(logits[0][0]).toBeLessThan(-3)
  expect(Number.isFinite(logits[0][0])).toBe(true)
})

test('a bad image or model fails its own call only', async () => {
  const call = { ...search, concepts: ['cup'] }
  await expect(vision.detect({ ...call, image: { path: import.meta.filename, hash: 'x' } })).rejects.toThrow(InputError)
  await expect(vision.detect({ ...call, model: { id: 'smolvlm-256m-instruct' } })).rejects.toThrow(/is a chat model/)
  expect((await vision.detect(call)).detections).not.toEqual([])
})
