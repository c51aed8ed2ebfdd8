import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fromPoint, fromXywh, fromXyxy, toXyxy } from '../../src/core/geometry/box.ts'
import { addressOf, partsOf } from '../../src/core/geometry/image-address.ts'
import { encodeMask, toMask } from '../../src/core/geometry/mask.ts'
import { boxAround, polygonOfBox } from '../../src/core/geometry/outline.ts'
import { toCopy, toSource } from '../../src/core/geometry/transform.ts'
import { baselinesOf, baselinesOn } from '../../src/core/probes/baselines.ts'
import { isSameAnswer } from '../../src/core/probes/same-answer.ts'
import { seededRandom } from '../../src/core/random.ts'
import { derive } from '../../src/engine/models/vision/pixels/derive.ts'

const whole = (min, max) => fc.integer({ min, max })
const SEEDED = { seed: 1, numRuns: 150 }

/** An image, a box within it, and any transform of it. */
const scenes = fc.record({ width: whole(4, 40), height: whole(4, 40) }).chain((size) =>
  fc
    .tuple(
      whole(0, size.width - 2),
      whole(0, size.height - 2),
      whole(1, 40),
      whole(1, 40),
      fc.array(whole(0, 9), { minLength: 4, maxLength: 4 }),
      whole(0, 5),
    )
    .map(([x, y, across, down, [left, top, right, bottom], kind]) => {
      const box = fromXyxy([x, y, Math.min(size.width, x + across), Math.min(size.height, y + down)])
      const pad = { kind: 'pad', left, top, width: size.width + left + right, height: size.height + top + bottom }
      const others = [{ kind: 'blank' }, { kind: 'cover', box }, { kind: 'erase', outline: [polygonOfBox(box)] }, null]
      return { size, box, transform: [{ kind: 'mirror' }, pad, ...others][kind] }
    }),
)

test('every transform and its inverse agree for boxes, points, polygons and masks', () => {
  const property = fc.property(scenes, fc.nat(), ({ size, box, transform }, seed) => {
    const random = seededRandom(seed)
    const [there, back] = [toCopy(transform, size), toSource(transform, size)]
    const point = fromPoint(box.x1 + 0.25, box.y1 + 0.5)
    for (const shape of [box, point, { ...box, byCentre: true }]) {
      expect(back.box(there.box(shape))).toEqual(shape)
      expect(isSameAnswer([there.box(shape)], transform, { answer: [shape], truth: [], size })).toBe(true)
    }
    const noise = encodeMask({
      ...size,
      data: Uint8Array.from({ length: size.width * size.height }, () => Number(random() < 0.5)),
    })
    for (const outline of [[polygonOfBox(box)], noise]) {
      expect(back.outline(there.outline(outline))).toEqual(outline)
      expect(toMask(there.outline(outline), there.size)).toEqual(there.raster(toMask(outline, size), 0))
    }
  })
  fc.assert(property, SEEDED)
})

test("a moved image's pixels lie where its moved box does", () => {
  const property = fc.property(scenes, ({ size, box, transform }) => {
    fc.pre(['mirror', 'pad'].includes(transform?.kind))
    const data = Uint8Array.from([...toMask([polygonOfBox(box)], size).data].flatMap((inside) => [255 * inside, 0, 9]))
    const copy = derive({ ...size, data }, transform)
    const red = Uint8Array.from({ length: copy.width * copy.height }, (_, at) => Number(copy.data[3 * at] === 255))
    expect(boxAround(encodeMask({ ...copy, data: red }))).toEqual(toCopy(transform, size).box(box))
  })
  fc.assert(property, SEEDED)
})

test('erasing leaves nothing of the target, and the rest as it was', () => {
  const [size, triangle] = [{ width: 200, height: 100 }, [[50, 20, 120, 20, 50, 90]]]
  const data = Uint8Array.from(
    [...toMask(triangle, size).data].flatMap((inside) => (inside ? [255, 0, 0] : [10, 90, 200])),
  )
  data.set([1, 2, 3], 3 * (85 * 200 + 115))
  const painted = derive({ ...size, data }, { kind: 'erase', outline: triangle }).data
  const colours = new Set(Array.from({ length: 200 * 100 }, (_, at) => `${painted.subarray(3 * at, 3 * at + 3)}`))
  // The odd pixel lies in the target's box, and outside its mask.
  expect(colours).toEqual(new Set(['10,90,200', '1,2,3']))
})

test('an address gives its file and its transforms back', () => {
  const [file, transforms] = ['/a b/#1?.jpg', [{ kind: 'mirror' }, { kind: 'blank' }]]
  expect(partsOf(transforms.reduce(addressOf, file))).toEqual({ file, transforms })
})

test('answers are the same by IoU, by being none, or as clicks', () => {
  const [size, target] = [{ width: 400, height: 300 }, fromXywh([0, 0, 100, 100])]
  const same = (a, b) => isSameAnswer(a, null, { answer: b, truth: [target], size })
  expect([51, 50].map((width) => same([fromXywh([0, 0, width, 100])], [target]))).toEqual([true, false])
  expect([same([], []), same([], [target]), same([target], []), same([target, target], [target])]).toEqual([
    true,
    false,
    false,
    false,
  ])
  expect(
    [
      [90, 90],
      [150, 5],
    ].map((at) => same([fromPoint(...at)], [fromPoint(5, 5)])),
  ).toEqual([true, false])
  expect([205, 215].map((x) => same([fromPoint(x, 5)], [fromPoint(200, 5)]))).toEqual([true, false])
})

test('baselines come from the labels alone', () => {
  const size = { width: 100, height: 100 }
  const [large, central, small] = [
    [0, 0, 40, 100],
    [40, 40, 60, 60],
    [90, 0, 100, 10],
  ].map(fromXyxy)
  const figuresOn = (labels) => {
    const hitsOn = baselinesOn(labels, 'iou')
    const { baselines } = baselinesOf(labels.map((label) => ({ imageId: label.imageId, hits: hitsOn(label) })))
    return Object.fromEntries(baselines.map(({ name, accuracy }) => [name, accuracy]))
  }
  const labels = [large, large, central, small].map((box) => ({ imageId: 1, truth: [box], size }))
  expect(figuresOn(labels)).toEqual({ random: expect.closeTo(1 / 3), largest: 0.5, central: 0.25, mean: 0 })
  // With one object an image, choosing a labelled one would be reading the answer.
  const twice = {
    imageId: 2,
    truth: [fromXyxy(toXyxy(large).map((value) => 2 * value))],
    size: { width: 200, height: 200 },
  }
  expect(figuresOn([labels[0], twice])).toEqual({ mean: 1 })
})
