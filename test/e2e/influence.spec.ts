import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { importPredictions } from '../../src/engine/datasets/predictions/import-predictions.ts'
import { startAgent } from '../support/agent-server.ts'
import { COFFEE } from '../support/coffee.ts'
import { finishRun, LEFT_CUP, RIGHT_CUP, seedCups } from '../support/seed.ts'
import { expect, expectAccessible, test } from './support/app.ts'
import { dragOnImage, onScreen } from './support/image.ts'

/** It reads "right", and sees that cup by one pixel. */
async function readsAndLooks({ query, image }) {
  const pixels = await sharp(Buffer.from(image.split(',')[1], 'base64'))
    .raw()
    .toBuffer()
  return { bbox_xyxy: /right/.test(query) && pixels[3 * (200 * 600 + 500)] > 200 ? RIGHT_CUP : LEFT_CUP }
}

test('a trace shows which words and parts matter, as the answers come', async ({ app, page }) => {
  const server = await startAgent(readsAndLooks)
  await seedCups(app.context, { images: 1 })
  const runId = await finishRun(app.context, { name: 'mine', patches: [{ agent: server.agent }] })
  await app.open(`/sample/2?run=${runId}`)
  await page.getByRole('tab', { name: 'Influence' }).click()
  const [words, parts] = ['words', 'parts'].map((what) => page.getByRole('region', { name: `Which ${what} matter?` }))
  server.requests.length = 0

  await expect(words).toContainText('3 questions: about 3 model calls')
  await words.getByRole('button', { name: 'Leave out each word' }).click()
  await words.getByRole('button', { name: 'Ask again' }).waitFor()
  await expect(words.getByRole('listitem')).toHaveText([/Without “right”.*Another answer, now wrong.*100%/])
  expect(server.requests.map(({ query }) => query)).toEqual(['right cup', 'cup', 'right'])

  await test.step('a stop and a reload lose no answer', async () => {
    server.answer = (task) => (server.requests.length === 3 + 11 ? new Promise(() => {}) : readsAndLooks(task))
    await parts.getByRole('button', { name: 'Cover each part' }).click()
    await expect(parts).toContainText('10 of 13')
    await expect(parts.getByRole('listitem')).toHaveText([/Row 2, column 4/])
    await expect.poll(() => server.requests.length).toBe(3 + 11)
    await parts.getByRole('button', { name: 'Stop' }).click()
    await expect(parts).toContainText('3 questions')
    await page.reload()
    await page.getByRole('tab', { name: 'Influence' }).click()
    await parts.getByRole('button', { name: 'Go on' }).click()
    await parts.getByRole('button', { name: 'Ask again' }).waitFor()
    expect(server.requests).toHaveLength(3 + 14)
  })

  await expect(page.locator('.free-label[data-kind=part]')).toHaveText(['100%'])
  await page.mouse.move(...(await onScreen(page, 520, 200)))
  await expect(page.locator('.free-label[data-kind=alternative]')).toHaveText('With that part covered')
  await expectAccessible(page)

  const path = join(app.workspace, 'answers.jsonl')
  writeFileSync(path, JSON.stringify({ id: '0/1', bbox_xyxy: RIGHT_CUP }))
  await importPredictions(app.context.db, { dataset: 'cups', name: 'imported', path }, () => {})
  await app.open(`/sample/2?run=${runId + 1}`)
  await page.getByRole('tab', { name: 'Influence' }).click()
  await expect(page.getByRole('heading', { name: 'An imported run cannot be asked again' })).toBeVisible()
  server.close()
})

test('Annotate says that words are ambiguous while they are typed @weights', async ({ app, page }) => {
  const folder = join(app.workspace, 'twins')
  mkdirSync(folder)
  const input = await sharp(COFFEE).extract({ left: 140, top: 0, width: 300, height: 400 }).toBuffer()
  await sharp(COFFEE)
    .composite([0, 300].map((left) => ({ input, left, top: 0 })))
    .toFile(join(folder, 'cups.png'))
  await app.context.weights.ensure({ id: 'owlvit-base-patch32' }, () => {})
  await app.context.weights.ensure({ id: 'siglip2-base-patch16-224' }, () => {})
  await app.open('/annotate')
  await page.getByRole('combobox', { name: 'Folder of images' }).fill(folder)
  await page.keyboard.press('Tab')
  await page.getByRole('button', { name: 'Open the folder' }).click()

  const [field, hint] = [
    page.getByRole('textbox', { name: 'New expression' }),
    page.getByRole('status', { name: 'Ambiguity' }),
  ]
  await field.pressSequentially('the cup')
  await expect(hint).toContainText(/fit 2 objects.*“on the (left|right)” or “on the (left|right)”/, {
    timeout: 300_000,
  })
  await dragOnImage(page, [332, 18], [568, 308])
  await expect(hint).toContainText('1 other object as well. To single out this one, add “on the right”')
  await expect(page.locator('.free-label[data-kind=rival]')).toHaveText(['on the left'])
  await expectAccessible(page)
  await field.fill('the cup on the right')
  await expect(hint).toBeEmpty()
})
