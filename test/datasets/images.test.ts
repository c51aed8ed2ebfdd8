import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import sharp from 'sharp'
import { expect, test } from 'vitest'
import { linkImages } from '../../src/engine/datasets/link-images.ts'
import { previewDataset } from '../../src/engine/datasets/preview.ts'
import { scratchEngine } from '../support/engine.ts'
import { desk, fixture, jsonl, quietly } from './support.ts'

const link = (user, images) => linkImages(user.db, { dataset: 'd', images }, quietly)
const listing = (user, ...names) => user.write('rows.jsonl', jsonl(names.map((image) => ({ image, expression: 'it' }))))

test('a folder is linked later, under 2017 names, and a re-import keeps the link', async () => {
  const user = desk()
  expect(await user.import(fixture('transvg-zip'))).toMatchObject({ samples: 3, missingImages: 1 })
  const path = await user.image('coco/train2017/000000000011.jpg')
  const linked = await link(user, user.folder)
  expect(linked.missingImages).toBe(0)
  expect(linked.warnings.join()).not.toContain('not found')
  await user.import(fixture('transvg-zip'))
  expect(user.samples()[0]).toMatchObject({ path, width: 64, height: 48 })
})

test('a 2017 name finds a 2014 file', async () => {
  const user = desk()
  const path = await user.image('images/COCO_train2014_000000000011.jpg')
  await user.import(listing(user, 'train2017/000000000011.jpg'))
  expect(user.samples()[0].path).toBe(path)
})

test('the wrong folder is named, and does not block an import', async () => {
  const user = desk()
  const images = dirname(await user.image('val2014/COCO_val2014_000000000099.jpg'))
  const { samples, warnings } = await user.import(fixture('minigpt4'), { images })
  expect(samples).toBe(3)
  expect(warnings[0]).toContain('Is it the wrong folder?')
  await expect(link(user, images)).rejects.toThrow('Is it the wrong folder?')
  await expect(link(user, join(images, 'absent'))).rejects.toThrow('does not exist')
})

test('a resized copy is reported until the original is linked', async () => {
  const user = desk()
  const images = dirname(await user.image('small/000000000011.jpg', 32, 24))
  expect((await user.import(fixture('minigpt4'), { images })).warnings[0]).toContain('is 32 x 24, not 64 x 48')
  const { warnings } = await link(user, dirname(await user.image('full/000000000011.jpg')))
  expect(warnings.join()).not.toContain('32 x 24')
})

test('another image of the same size is reported, by the check and for the sample, until it is kept', async () => {
  const user = desk()
  const { api } = scratchEngine(user.workspace)
  const said = async () => [(await link(user)).warnings.join(), (await api.traces.imageSize({ image: 1 })).isReplaced]
  const path = await user.image('a.jpg')
  await user.import(listing(user, 'a.jpg'))
  expect(await said()).toEqual(['', false])
  const keepers = [
    () => api.annotate.acceptFile({ imageId: 1 }),
    () => user.import(listing(user, 'a.jpg'), { replace: true }),
  ]
  for (const keep of keepers) {
    user.write('a.jpg', await sharp(readFileSync(path)).negate().jpeg().toBuffer())
    await user.import(listing(user, 'a.jpg'))
    expect(await said()).toEqual([expect.stringContaining('replaced by another of the same size (a.jpg)'), true])
    await keep()
    expect(await said()).toEqual(['', false])
  }
})

test('sizes are those of the upright image, and a corrupt file is reported', async () => {
  const user = desk()
  await user.image('turned.jpg', 64, 48, { orientation: 6 })
  user.write('broken.jpg', 'not an image')
  const { warnings } = await user.import(listing(user, 'turned.jpg', 'broken.jpg'))
  expect(user.samples()[0]).toMatchObject({ width: 48, height: 64 })
  expect(warnings).toEqual([expect.stringContaining('1 image cannot be read (broken.jpg)')])
})

test('a bare file name is used only where it is unambiguous', async () => {
  const user = desk()
  const cat = await user.image('photos/deep/cats/1.jpg')
  const moved = await user.image('photos/Moved.JPG')
  await user.import(listing(user, 'cats/1.jpg', 'dogs/1.jpg', 'C:\\old\\moved.jpg'), {
    images: join(user.folder, 'photos'),
  })
  expect(user.samples().map(({ path }) => path)).toEqual([cat, null, moved])
})

test.each([
  ['val/0001.jpg', 'train/0001.jpg', '.'],
  ['val/0001.jpg', 'train/0001.jpg', 'train'],
  ['/data/val/0001.jpg', 'train/0001.jpg', '.'],
  ['dogs/0001.jpg', 'cats/0001.jpg', '.'],
])('%s is not %s, searched from %s, and is found when it comes', async (name, other, top) => {
  const user = desk()
  await user.image(`photos/${other}`)
  await user.import(listing(user, name), { images: join(user.folder, 'photos', top) })
  expect(user.samples()[0].path).toBeNull()
  const path = await user.image(`photos/${name}`)
  await link(user, join(user.folder, 'photos'))
  expect(user.samples()[0].path).toBe(path)
})

test('a preview shows embedded images with their boxes, and saves nothing', async () => {
  const user = desk()
  const preview = await previewDataset(user.db, { paths: [fixture('lmms-lab')] }, quietly)
  expect(preview).toMatchObject({ formats: ['lmms-lab'], samples: 3, images: 1, missingImages: 0 })
  expect(preview.examples).toMatchObject([
    {
      expression: 'left man',
      size: { width: 64, height: 48 },
      truth: [{ x1: 3.24 }],
      jpegBase64: expect.stringMatching(/^\/9j/),
    },
  ])
  expect(user.samples()).toEqual([])
})
