import { cpSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { installedPath } from '../../src/engine/installation.ts'
import { samplesOfImage } from '../../src/engine/store/labels.ts'
import { expect, expectAccessible, test } from './support/app.ts'
import { dragOnImage, onScreen } from './support/image.ts'

const SAM_MS = 600_000

test('a folder of images becomes a dataset with masks @long', async ({ app, page }) => {
  test.setTimeout(2 * SAM_MS)
  const folder = join(app.workspace, 'own')
  mkdirSync(folder)
  // Two copies of one file are encoded once.
  for (const name of ['a.jpg', 'b.jpg']) cpSync(installedPath('resources', 'demo', 'coffee.jpg'), join(folder, name))
  await app.open('/annotate')
  await page.getByRole('combobox', { name: 'Folder of images' }).fill(folder)
  await page.keyboard.press('Tab')
  await page.getByRole('button', { name: 'Open the folder' }).click()
  await page.getByText('Use the same words on the next images').click()
  await page.getByText('Give boxes a mask').click()

  const field = page.getByRole('textbox', { name: 'New expression' })
  const masks = (imageId) => () => samplesOfImage(app.context.db, imageId).map(({ label }) => label.mask)
  const click = async (x, y, options) => page.mouse.click(...(await onScreen(page, x, y)), options)
  const expectFilled = (x, y, isFilled) =>
    expect
      .poll(() => page.locator('.mask-layer > path').evaluate((path, point) => path.isPointInFill(point), { x, y }))
      .toBe(isFilled)

  await test.step('a box that is accepted before SAM is ready gets its mask, through a reload too', async () => {
    await field.fill('the spoon')
    await dragOnImage(page, [322, 65], [426, 328])
    await page.getByRole('button', { name: 'Accept' }).click()
    await expect(page.getByText('Making 1 mask…')).toBeVisible()
    await page.reload()
    await expect(page.getByRole('img', { name: 'Has a mask' })).toBeVisible({ timeout: SAM_MS })
  })

  await test.step('clicks refine a new mask, and undo takes back a click before anything saved', async () => {
    await page.getByRole('button', { name: 'Next image' }).click()
    await field.fill('the cup without its coffee')
    await dragOnImage(page, [170, 15], [412, 305])
    await expect(page.getByText('Click in the box')).toBeVisible()
    await click(290, 140)
    await expect(page.getByText('Refined mask')).toBeVisible()
    await expectFilled(290, 140, true)
    await page.keyboard.press('Control+z')
    await expect(page.getByText("SAM's mask")).toBeVisible()
    await expect(page.locator('.mask-click')).toHaveCount(0)
    await click(290, 140, { button: 'right' })
    await page.keyboard.press('Enter')
    await expect.poll(masks(2)).toMatchObject([{ origin: 'refined' }])
  })

  await test.step('a saved mask follows its box, and one undo brings both back', async () => {
    const refined = masks(2)()
    await page.getByRole('button', { name: /^the cup/ }).click()
    await expectFilled(290, 140, false)
    await dragOnImage(page, [60, 60], [490, 390])
    await expect(page.getByText("SAM's mask")).toBeVisible()
    await page.keyboard.press('Control+z')
    await expect.poll(masks(2)).toEqual(refined)
    await expect(page.getByText('Refined mask')).toBeVisible()
    await click(290, 140)
    await expectFilled(290, 140, true)
    await page.keyboard.press('Control+z')
    await expect.poll(masks(2)).toEqual(refined)
  })

  const { text } = await app.save('coco.json', async () => {
    await page.getByRole('button', { name: 'Export' }).click()
    await page.getByRole('menuitem', { name: /COCO/ }).click()
  })
  expect(JSON.parse(text).annotations).toMatchObject([
    { mask_origin: 'model-proposed', segmentation: { size: [400, 600] } },
    { mask_origin: 'refined', segmentation: masks(2)()[0].segmentation },
  ])
  await expectAccessible(page)
})
