import { join } from 'node:path'
import { createRouterClient } from '@orpc/server'
import { toXyxy } from '../../src/core/geometry/box.ts'
import { createRouter } from '../../src/engine/api/router.ts'
import { saveServer } from '../../src/engine/models/servers/saved-servers.ts'
import { labelledSample } from '../../src/engine/store/labels.ts'
import { LEFT_CUP, RIGHT_CUP, writeCups } from '../support/seed.ts'
import { expect, expectAccessible, test } from './support/app.ts'
import { dragOnImage } from './support/image.ts'

/** To five pixels, which is finer than any step in these tests and coarser than the mouse's rounding. */
const storedBoxes = (app, sampleId) => () =>
  labelledSample(app.context.db, sampleId).label.truth.map((box) =>
    toXyxy(box).map((value) => 5 * Math.round(value / 5)),
  )

test('a label is corrected by mouse and by keyboard, and outlives kill -9 @long', async ({ app, page }) => {
  const { runId } = await app.seed({ images: 1 })
  const boxes = storedBoxes(app, 3)
  const saved = () => expect(page.getByRole('status', { name: 'Label' })).toHaveText('Saved')
  await app.open(`/sample/3?run=${runId}`)
  await page.getByRole('tab', { name: 'Label' }).click()
  app.models.calls.length = 0

  await test.step('draw, move, resize, add and undo', async () => {
    await dragOnImage(page, [200, 300], [100, 100])
    await expect.poll(boxes).toEqual([[100, 100, 200, 300]])
    await dragOnImage(page, [150, 200], [100, 150])
    await expect.poll(boxes).toEqual([[50, 50, 150, 250]])
    await dragOnImage(page, [150, 250], [280, 350])
    await expect.poll(boxes).toEqual([[50, 50, 280, 350]])
    await expect(page.locator('.verdict-line')).toContainText('Correct')
    await page.keyboard.down('Shift')
    await dragOnImage(page, [100, 100], [500, 200])
    await page.keyboard.up('Shift')
    await expect.poll(boxes).toHaveLength(2)
    await page.keyboard.press('Control+z')
    await expect.poll(boxes).toEqual([[50, 50, 280, 350]])
    await page.locator('.box-editor').click({ position: { x: 5, y: 5 } })
    await page.getByRole('button', { name: 'Restore the source' }).click()
    await expect.poll(boxes).toEqual([RIGHT_CUP])
    await expectAccessible(page)
  })

  await test.step('the same by keyboard', async () => {
    await page.keyboard.press('b')
    await expect(page.getByRole('button', { name: /^Box 1/ })).toBeFocused()
    for (const key of ['ArrowLeft', 'ArrowLeft', 'Shift+ArrowDown', 'Alt+ArrowUp']) await page.keyboard.press(key)
    await expect.poll(() => labelledSample(app.context.db, 3).label.truth.map(toXyxy)).toEqual([[328, 79, 568, 345]])
    await page.getByLabel('x1').fill('300')
    await page.keyboard.press('Enter')
    await expect.poll(boxes).toEqual([[300, 80, 570, 345]])
    await page.getByRole('button', { name: /^Box 1/ }).press('Delete')
    await expect(page.getByText('No box: the expression means no object.')).toBeVisible()
  })

  await page.getByRole('button', { name: 'Use candidate 0' }).click()
  await page.getByRole('textbox', { name: 'Expression' }).fill('the larger cup')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('the larger cup')
  await saved()
  await app.kill()

  await app.open(`/sample/3?run=${runId}`)
  await expect(page.getByText('Box corrected')).toBeVisible()
  await page.keyboard.press('Shift+L')
  await expect(page.getByText('Against the source label: wrong pick, IoU 0.00.')).toBeVisible()
  expect(labelledSample(app.context.db, 3).label).toMatchObject({
    expression: 'the larger cup',
    origin: 'model-proposed',
  })
  expect(boxes()).toEqual([LEFT_CUP])

  await app.open(`/sample/5?run=${runId}`)
  await page.locator('.stages').waitFor()
  await page.keyboard.press('x')
  await expect.poll(() => labelledSample(app.context.db, 5).label.excluded).toBe(true)
  const report = await createRouterClient(createRouter(app.context)).analysis.report({ runId })
  // The run was not asked the new words.
  expect([report.accuracy, report.corrected.accuracy]).toEqual([2 / 5, 2 / 3])
  expect(app.models.calls).toEqual([])
})

test('a folder of images becomes a dataset', async ({ app, page }) => {
  await saveServer(app.context, {
    name: 'Local',
    baseUrl: app.models.baseUrl,
    key: { source: 'none' },
    concurrency: 4,
    prices: [],
  })
  const folder = join(app.workspace, 'kitchen')
  await writeCups(folder, { images: 4 })
  // Without weights, typing asks no model whether the words are ambiguous.
  app.env = { GROUNDSCOPE_MODELS: join(app.workspace, 'weights') }
  await app.open('/annotate')
  await page.getByRole('combobox', { name: 'Folder of images' }).fill(folder)
  await page.keyboard.press('Tab')
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Open the folder' }).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('kitchen')

  await page.getByText('Models', { exact: true }).click()
  await page.getByRole('button', { name: /Method$/ }).click()
  await page.getByRole('option', { name: 'Direct box' }).click()
  await page.getByRole('button', { name: /Captioner$/ }).click()
  await page.getByRole('option', { name: /Local/ }).click()
  await page.getByRole('combobox', { name: 'Captioner model' }).fill('scripted')

  const field = page.getByRole('textbox', { name: 'New expression' })
  const propose = async (expression) => {
    await field.fill(expression)
    await page.keyboard.press('Enter')
    await expect(page.getByRole('button', { name: 'Accept' })).toBeEnabled()
  }
  await propose('left cup')
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await expect(field).toHaveValue('')

  await propose('rigt cup')
  await field.fill('right cu')
  await expect(page.locator('.box-editor button')).toHaveCount(0)
  await propose('right cu')
  await dragOnImage(page, [340, 80], [580, 340])
  await field.fill('right cup')
  await page.reload()
  await page.getByRole('button', { name: 'Keep the box' }).click()
  await page.getByRole('button', { name: 'Accept' }).dblclick()
  await expect(page.locator('.written li')).toHaveText(['left cupModel-proposed', 'right cupDrawn'])

  await page.keyboard.press('Escape')
  await page.keyboard.press('ArrowRight')
  await expect(page.getByText('2 of 4')).toBeVisible()
  await page.keyboard.press('e')
  await expect(field).toBeFocused()
  await page.keyboard.type('a teapot')
  await page.getByRole('button', { name: 'It means no object' }).click()
  await page.getByRole('button', { name: /^a teapot/ }).click()
  await page.getByRole('button', { name: 'Delete…' }).click()
  await page.getByRole('button', { name: 'Delete', exact: true }).click()
  await expect(page.getByText('2 expressions')).toBeVisible()

  await test.step('the same words on the next images, one key each', async () => {
    await page.getByText('Use the same words on the next images').click()
    const asked = () => app.models.calls.filter(({ prompt }) => prompt.includes('a white cup')).length
    await propose('a white cup')
    await expect.poll(asked).toBe(3)
    await page.keyboard.press('Shift+Enter')
    await expect(page.getByRole('button', { name: 'Accept' })).toBeEnabled()
    await page.keyboard.press('n')
    await expect(page.getByText('4 of 4')).toBeVisible()
    await page.keyboard.press('b')
    for (const key of ['ArrowRight', 'Enter']) await page.keyboard.press(key)
    await expect(page.getByText('5 expressions')).toBeVisible()
    expect(asked()).toBe(3)
  })

  await page.getByRole('button', { name: 'Export' }).click()
  const saved = await app.save('mine.jsonl', () =>
    page
      .getByRole('menuitem', { name: /dataset/i })
      .first()
      .click(),
  )
  const rows = saved.text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(rows).toMatchObject([
    { image: 'cups-0.png', expression: 'left cup', origin: 'model-proposed' },
    { image: 'cups-0.png', expression: 'right cup', origin: 'drawn' },
    { image: 'cups-1.png', expression: 'a white cup', origin: 'model-proposed' },
    { image: 'cups-2.png', expression: 'a white cup', origin: 'model-proposed' },
    { image: 'cups-3.png', expression: 'a white cup', origin: 'drawn' },
  ])
})
