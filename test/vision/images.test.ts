import { createHash } from 'node:crypto'
import { readFileSync, truncateSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { crc32 } from 'node:zlib'
import * as fc from 'fast-check'
import sharp from 'sharp'
import { afterAll, expect, onTestFinished, test, vi } from 'vitest'
import { InputError } from '../../src/core/errors.ts'
import { Images } from '../../src/engine/models/vision/images.ts'
import { decode, pixelsOf, toSharp, uprightSize } from '../../src/engine/models/vision/pixels/decode.ts'
import { BICUBIC, BILINEAR, LANCZOS, SCIKIT_LINEAR } from '../../src/engine/models/vision/pixels/kernels.ts'
import { resizeAsOpenCv } from '../../src/engine/models/vision/pixels/opencv-resize.ts'
import { resample, resampleFinely } from '../../src/engine/models/vision/pixels/resample.ts'
import { Views } from '../../src/engine/models/vision/pixels/views.ts'
import { scratchFolder } from '../support/scratch.ts'
import { coffee, expectNear, fixture, fixturePath } from './support.ts'

const images = new Images()
afterAll(() => images.close())

const at = ({ data, width }, x, y) => [...data.subarray((y * width + x) * 3, (y * width + x + 1) * 3)]
const quarters = (pixels) => [at(pixels, 12, 8), at(pixels, 36, 8), at(pixels, 12, 24), at(pixels, 36, 24)]
const rendered = async (...call) => pixelsOf(sharp(await images.render(...call)))
const COLOURS = [255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255]
const GREYS = [76, 150, 29, 255].flatMap((level) => [level, level, level])

test.each([
  ...[1, 2, 3, 4, 5, 6, 7, 8].map((orientation) => [`orientation-${orientation}.jpg`, COLOURS]),
  ...['png-inside.jpg', 'palette.png', 'deep.png', 'alpha.png', 'cmyk.jpg'].map((name) => [name, COLOURS]),
  ...['rgb.bmp', 'p.bmp', 'alpha.bmp', 'float.tif', 'float-255.tif'].map((name) => [name, COLOURS]),
  ...['l.bmp', 'grey-float.tif', 'grey-wide.tif'].map((name) => [name, GREYS]),
  ['1.bmp', GREYS.map((level) => (level > 127 ? 255 : 0))],
  ...['grey.jpg', 'grey-alpha.png', 'grey-deep.png'].map((name) => [name, GREYS]),
])('models and viewer see %s alike, upright and in its colours', async (name, colours) => {
  const path = fixturePath('images', name)
  const hash = createHash('sha256').update(readFileSync(path)).digest('hex')
  expect(await images.inspect(path)).toMatchObject({ hash, width: 48, height: 32 })
  expect(await uprightSize(path)).toEqual({ width: 48, height: 32 })
  const forModels = await decode(path)
  expect(forModels.data).toHaveLength(48 * 32 * 3)
  // CMYK goes through a press profile, whose inks are duller than a screen's primaries: only the hues must hold.
  const hue = (colour) => colour.map((level) => (level > 0.8 * Math.max(...colour) ? 255 : 0))
  expectNear(name === 'cmyk.jpg' ? quarters(forModels).map(hue) : quarters(forModels), colours, 3)
  expectNear(quarters(await rendered(path, { kind: 'whole' })), quarters(forModels), 3)
})

test('a damaged BMP opens at its stated size, or is refused in our own words', async () => {
  const path = join(scratchFolder(), 'damaged.bmp')
  const damage = fc.tuple(fc.constantFrom('p.bmp', 'alpha.bmp'), fc.integer({ min: 0, max: 69 }), fc.nat(255))
  const opens = fc.asyncProperty(damage, async ([name, at, byte]) => {
    writeFileSync(path, bytesOf(name).fill(byte, at, at + 1))
    const found = await decode(path).catch(({ message }) => message)
    if (typeof found === 'string') expect(found).toMatch(/BMP|megapixels/)
    else expect(found.data).toHaveLength(found.width * found.height * 3)
  })
  await fc.assert(opens, { seed: 3, numRuns: 150 })
})

test('a thumbnail keeps its shape and is never enlarged', async () => {
  expect(await rendered(coffee().path, { kind: 'whole' }, 150)).toMatchObject({ width: 150, height: 100 })
  expect(await rendered(coffee().path, { kind: 'whole' }, 900)).toMatchObject({ width: 600, height: 400 })
})

test('a crop is in upright pixels, within the image, and never empty', async () => {
  const path = fixturePath('images', 'orientation-6.jpg')
  const crop = (x1, y1, x2, y2) => new Views().of(path, { kind: 'crop', box: { x1, y1, x2, y2 } })
  const topRight = await crop(24.2, -5, 99, 15.8)
  expect(topRight).toMatchObject({ width: 24, height: 16 })
  expectNear(at(topRight, 12, 8), [0, 255, 0], 3)
  expect(await crop(60, 40, 70, 50)).toMatchObject({ width: 1, height: 1 })
})

test('a marked view is sharp inside a red outline, and blurred by its sigma outside', async () => {
  const [width, height] = [200, 100]
  const halves = {
    width,
    height,
    data: new Uint8Array(width * height * 3).map((_, i) => ((i / 3) % width < 100 ? 0 : 255)),
  }
  const box = { x1: 80, y1: 50, x2: 120, y2: 100 }
  const path = join(scratchFolder(), 'halves.png')
  await toSharp(halves).toFile(path)
  const views = new Views()
  // An earlier mark must leave no trace on the shared blur.
  await views.of(path, { kind: 'marked', box: { x1: 89, y1: 10, x2: 111, y2: 40 }, blurSigma: 10, outlineWidth: 3 })
  const marked = await views.of(path, { kind: 'marked', box, blurSigma: 10, outlineWidth: 3 })
  expect([at(marked, 82, 70), at(marked, 100, 99)].flat()).toEqual([255, 0, 0, 255, 0, 0])
  expect([83, 99, 100].map((x) => at(marked, x, 70)[0])).toEqual([0, 0, 255])
  // The normal distribution at -1.05 and 1.05 sigma.
  expectNear([at(marked, 89, 10)[0], at(marked, 110, 10)[0]], [37.4, 217.6], 2)
})

test('a file that is replaced is read again', async () => {
  const path = join(scratchFolder(), 'changing.jpg')
  const views = new Views()
  await expect(views.of(path, { kind: 'whole' })).rejects.toThrow(/no such file/)
  for (const [source, width] of [
    [coffee().path, 600],
    [fixturePath('images', 'grey.jpg'), 48],
  ]) {
    writeFileSync(path, readFileSync(source))
    expect((await views.of(path, { kind: 'whole' })).width).toBe(width)
  }
})

const bytesOf = (name) => readFileSync(fixturePath('images', name))

function hugePng() {
  const png = bytesOf('alpha.png')
  png.writeUInt32BE(20_000, 16)
  png.writeUInt32BE(20_000, 20)
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29)
  return png
}

test.each([
  ['missing', () => {}, /no such file/],
  ['empty', (path) => writeFileSync(path, ''), /empty/],
  ['text', (path) => writeFileSync(path, 'Not found'), /unsupported image format/],
  ['cut off', (path) => writeFileSync(path, readFileSync(coffee().path).subarray(0, 9000)), /premature end/i],
  ['HEIC', (path) => writeFileSync(path, bytesOf('phone.heic')), /HEIC .* Export it as JPEG/],
  ['a cut-off BMP', (path) => writeFileSync(path, bytesOf('rgb.bmp').subarray(0, 900)), /cut off/],
  ['a compressed BMP', (path) => writeFileSync(path, bytesOf('p.bmp').fill(1, 30, 31)), /Save it as PNG/],
  ['of too many pixels', (path) => writeFileSync(path, hugePng()), /20000 x 20000 .* 100 megapixels/],
  ['of too many bytes', (path) => [writeFileSync(path, ''), truncateSync(path, 501e6)], /limit of 500 MB/],
])('a file that is %s is refused with its name and the cause', async (_, make, cause) => {
  const path = join(scratchFolder(), 'bad.jpg')
  make(path)
  const error = await images.inspect(path).catch((caught) => caught)
  expect(error).toBeInstanceOf(InputError)
  expect(error.message).toContain(path)
  expect(error.message).toMatch(cause)
})

const { source, resized } = fixture('resized.json')

const noise = { data: Uint8Array.from(source), width: 23, height: 7 }
const size = { width: 6, height: 11 }

test.each([
  ['BILINEAR', resample(noise, size, BILINEAR), 0],
  ['BICUBIC', resample(noise, size, BICUBIC), 0],
  ['LANCZOS', resample(noise, size, LANCZOS), 0],
  ['OPENCV_LINEAR', resizeAsOpenCv(noise, size), 0],
  ['SCIKIT_LINEAR', resampleFinely(noise, size, SCIKIT_LINEAR), 0.501],
])('%s resizes as its library does', (name, { data }, tolerance) => {
  expectNear([...data], resized[name], tolerance)
})

test('an image that was replaced has another hash, though its size and time are as before', async () => {
  const path = join(scratchFolder(), 'image.bmp')
  const bytes = readFileSync(fixturePath('images', 'rgb.bmp'))
  const save = (last) => {
    writeFileSync(path, bytes.fill(last, bytes.length - 1))
    utimesSync(path, 1000, 1000)
  }
  // Only a file that has not changed for a while is remembered.
  const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000)
  onTestFinished(() => later.mockRestore())
  save(1)
  const first = await images.inspect(path)
  expect(await images.inspect(path)).toBe(first)
  await sleep(20)
  save(2)
  expect((await images.inspect(path)).hash).not.toBe(first.hash)
})
