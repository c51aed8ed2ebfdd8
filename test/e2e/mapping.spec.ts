import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeCups } from '../support/seed.ts'
import { expect, expectAccessible, test } from './support/app.ts'

test('a nested log with names of its own becomes a scored run', async ({ app, page }) => {
  app.allowConsoleError(/status of 400/)
  const folder = join(app.workspace, 'lab')
  const samples = readFileSync(await writeCups(folder), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const records = samples.map(({ image, expression, bbox_xyxy }) => ({
    item: { photo: image, asked: expression, gold: bbox_xyxy },
    llm: { said: `It is at ${JSON.stringify(bbox_xyxy)}.`, draft: 'Unsure.' },
  }))
  writeFileSync(join(folder, 'log.json'), JSON.stringify({ evaluation: { records } }))

  await app.open('/datasets')
  await page.getByRole('button', { name: "Import a model's log" }).click()
  const type = async (name, text) => {
    await page.getByRole('combobox', { name }).fill(text)
    await page.keyboard.press('Tab')
  }
  await type('Prediction file', join(folder, 'log.json'))
  const preview = page.getByRole('region', { name: 'Preview' })
  await expect(preview).toContainText('10 answers · 10 correct', { timeout: 30_000 })
  await expect(preview.locator('.box-mark')).toHaveCount(4)
  await expectAccessible(page)

  await type("Model's reply", 'llm.draft')
  await expect(preview).toContainText('· 0 correct', { timeout: 30_000 })
  await type("Model's reply", 'llm.said')
  await expect(preview).toContainText('10 correct', { timeout: 30_000 })
  await page.getByRole('button', { name: 'Import', exact: true }).click()
  await expect(page.getByText('Imported the run log on log: 10 results, 10 correct')).toBeVisible({ timeout: 30_000 })
})
