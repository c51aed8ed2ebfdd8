import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { COFFEE } from '../support/coffee.ts'
import { CUP_EXPRESSIONS, LEFT_CUP, RIGHT_CUP } from '../support/seed.ts'
import { expect, expectAccessible, test } from './support/app.ts'

const inThousandths = (box) => box.map((edge, axis) => Math.round((edge * 1000) / (axis % 2 ? 400 : 600)))

test("another system's replies get a convention, a funnel, filters and a trace", async ({ app, page }) => {
  await app.seed({ images: 1 })
  const rows = CUP_EXPRESSIONS.map(([, truth], index) => {
    const answer = index === 1 ? LEFT_CUP : truth
    const steps = [
      { name: 'propose', text: 'A mug and a beaker.', boxes: [{ bbox_xyxy: truth, label: 'mug' }, RIGHT_CUP] },
      { name: 'rerank', boxes: [answer] },
    ]
    return {
      id: `0/${index}`,
      text: JSON.stringify(inThousandths(answer)),
      steps,
      score: 1 / (index + 1),
      prompt: `v${index % 2}`,
    }
  })
  const path = join(app.workspace, 'mine.jsonl')
  writeFileSync(path, rows.map((row) => JSON.stringify(row)).join('\n'))

  await app.open('/datasets')
  await page.getByRole('button', { name: 'Import predictions' }).click()
  await page.getByRole('combobox', { name: 'Prediction file' }).fill(path)
  await page.keyboard.press('Tab')
  const fits = page.getByRole('region', { name: 'Likely conventions' })
  await expect(fits).toContainText('Best fit80% of 5 answers correct')
  await fits.getByRole('button').first().click()
  await page.getByRole('dialog').getByRole('button', { name: 'Import', exact: true }).click()
  await page.getByRole('link', { name: 'Browse the run' }).waitFor()

  await page.getByRole('link', { name: 'Analyse', exact: true }).click()
  await page.getByText('Breakdowns', { exact: true }).click()
  await expect(page.getByRole('heading', { name: 'Accuracy against coverage' })).toBeVisible()
  await expect(page.getByRole('heading', { name: 'By prompt' })).toBeVisible()
  await page.getByRole('link', { name: /^rerank/ }).click()
  await expect(page.getByRole('grid')).toContainText('Another object')
  await page.getByRole('link', { name: 'Compare runs on these' }).click()
  await page.getByRole('button', { name: 'Add a run' }).click()
  await page.getByRole('option').first().click()
  await expect(page.getByText('on 1 shared sample')).toBeVisible()

  await page.getByRole('link', { name: 'Change the filter' }).click()
  await page.getByRole('grid').getByText('right cup').click()
  await expect(page.getByRole('region', { name: 'rerank' })).toContainText('Lost here')
  await expect(page.getByText('Other object: left cup')).toBeVisible()
  await page.getByRole('button', { name: 'mug', exact: true }).hover()
  await expect(page.locator('.free-label[data-emphasis=spotlit]')).toHaveText('1 · mug')
  await expectAccessible(page)
})

test("an agent's answer gets a confidence, and keeps its own reply @weights", async ({ app, page }) => {
  const answer = JSON.stringify({ bbox_xyxy: [0, 0, 60, 60], text: 'In the corner.' })
  const agent = createServer((request, response) => request.resume().on('end', () => response.end(answer))).unref()
  await once(agent.listen(0, '127.0.0.1'), 'listening')
  await app.open('/ground')
  const choosing = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Choose an image' }).click()
  await (await choosing).setFiles(COFFEE)
  await page.getByRole('button', { name: 'Method' }).click()
  await page.getByRole('option', { name: 'Your own agent' }).click()
  await page.getByLabel("Agent's address").fill(`http://127.0.0.1:${agent.address().port}`)
  await page.getByLabel('How often this model is right').fill('57')
  await page.getByLabel('Which object?').fill('the cup')
  await page.keyboard.press('Enter')
  await expect(page.locator('[data-stage=confidence]')).toContainText(/Unsure.*right 57% of the time/, {
    timeout: 500_000,
  })
  await expect(page.locator('[data-stage=agent] .prose')).toHaveText('In the corner.')
  await expectAccessible(page)
})
