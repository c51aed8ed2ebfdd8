import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { area, fromXywh, fromXyxy, iou } from '../../src/core/geometry/box.ts'
import { dragBox, HANDLES, spanBox } from '../../src/core/geometry/edit-box.ts'
import { pickBox } from '../../src/core/geometry/hit-test.ts'
import { placeLabels } from '../../src/core/geometry/place-labels.ts'
import { FITTED, MAX_ZOOM, moveCamera, toImage, viewportOf } from '../../src/core/geometry/viewport.ts'

const SEEDED = { seed: 7, numRuns: 200 }
const image = { width: 640, height: 480 }
const screen = { width: 800, height: 400 }
const point = fc.record({ x: fc.integer({ min: -900, max: 900 }), y: fc.integer({ min: -900, max: 900 }) })
const box = fc.tuple(point, point).map(([a, b]) => spanBox(a, b, image))

function expectInside({ x1, y1, x2, y2 }) {
  expect(x1 >= 0 && y1 >= 0 && x2 <= image.width && y2 <= image.height).toBe(true)
}

test('a fitted image is whole and centred', () => {
  const { scale, x, y } = viewportOf(FITTED, image, screen)
  expect([scale * image.height, y]).toEqual([400, 0])
  expect(x).toBeCloseTo((800 - 640 * scale) / 2)
})

test('zooming keeps the pixel under the pointer, and panning carries it along', () => {
  const at = { x: 300, y: 150 }
  const to = { x: 340, y: 120 }
  const pixel = toImage(at, viewportOf(FITTED, image, screen))
  const zoomed = moveCamera(FITTED, image, screen, 4, at, at)
  const panned = moveCamera(zoomed, image, screen, 1, at, to)
  const near = { x: expect.closeTo(pixel.x), y: expect.closeTo(pixel.y) }
  expect(toImage(at, viewportOf(zoomed, image, screen))).toEqual(near)
  expect(toImage(to, viewportOf(panned, image, screen))).toEqual(near)
})

test('no zoom or pan takes the image off the screen', () => {
  const move = fc.tuple(fc.double({ min: 0.01, max: 100, noNaN: true }), point, point)
  const property = fc.property(fc.array(move), (moves) => {
    const camera = moves.reduce((before, step) => moveCamera(before, image, screen, ...step), FITTED)
    const { y, scale } = viewportOf(camera, image, screen)
    expect(camera.zoom >= 1 && camera.zoom <= MAX_ZOOM).toBe(true)
    expect(y).toBeLessThanOrEqual(1e-6)
    expect(y + image.height * scale).toBeGreaterThanOrEqual(screen.height - 1e-6)
  })
  fc.assert(property, SEEDED)
})

test('any drag leaves a box with an area inside the image, and a move keeps its size', () => {
  const property = fc.property(box, fc.constantFrom('move', ...HANDLES), point, (before, grip, by) => {
    const after = dragBox(before, grip, by, image)
    expectInside(after)
    expect(area(after)).toBeGreaterThanOrEqual(1)
    if (grip === 'move') expect(area(after)).toBe(area(before))
  })
  fc.assert(property, SEEDED)
})

test('a handle moves only its own sides, which swap when they cross', () => {
  const before = fromXyxy([100, 100, 200, 200])
  expect(dragBox(before, 'n', { x: 50, y: -30 }, image)).toEqual(fromXyxy([100, 70, 200, 200]))
  expect(dragBox(before, 'sw', { x: 150, y: 10 }, image)).toEqual(fromXyxy([200, 100, 250, 210]))
})

test('the nearest edge picks among nested boxes', () => {
  const [outer, inner] = [{ box: fromXyxy([0, 0, 300, 300]) }, { box: fromXyxy([100, 100, 200, 200]) }]
  const pick = (x, y) => pickBox([outer, inner], { x, y }, 4)
  expect([pick(150, 150), pick(97, 150), pick(50, 150), pick(305, 150)]).toEqual([inner, inner, outer, null])
})

test('labels stay in the frame, and up to four on one box are all readable', () => {
  const request = (box) => ({ box, size: { width: 20, height: 16 }, corner: { x: 0, y: 0 } })
  fc.assert(
    fc.property(fc.array(box), (boxes) => placeLabels(boxes.map(request), image).forEach(expectInside)),
    SEEDED,
  )
  const spots = placeLabels(Array(4).fill(request(fromXyxy([50, 50, 250, 250]))), image)
  expect(spots[0]).toEqual(fromXywh([50, 50, 20, 16]))
  for (const spot of spots) expect(spots.filter((other) => iou(spot, other) > 0)).toHaveLength(1)
  const tiny = fromXyxy([100, 100, 110, 110])
  expect(iou(placeLabels([request(tiny)], image)[0], tiny)).toBe(0)
})
