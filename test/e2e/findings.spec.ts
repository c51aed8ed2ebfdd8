import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { importDataset } from '../../src/engine/datasets/import-dataset.ts'
import { importPredictions } from '../../src/engine/datasets/predictions/import-predictions.ts'
import { expect, test } from './support/app.ts'

test('a finding leads to its samples and a review set, and groups the samples of a comparison', async ({
  app,
  page,
}) => {
  const { db } = app.context
  const file = (name, rows) => {
    writeFileSync(join(app.workspace, name), rows.map((row) => JSON.stringify(row)).join('\n'))
    return join(app.workspace, name)
  }
  const samples = Array.from({ length: 200 }, (_, id) => ({
    id: `${id}`,
    image: `${id}.jpg`,
    expression: id % 5 ? 'plain cup' : 'striped cup',
    bbox_xyxy: [20.5 + id, 100, 120.5 + id, 200],
    width: 640,
    height: 480,
  }))
  await importDataset(db, { name: 'cups', paths: [file('cups.jsonl', samples)] }, () => {})
  for (const [name, isWrong] of Object.entries({
    weak: (id) => id % 5 === 0,
    good: (id) => id === 0,
    fair: (id) => id < 2,
  })) {
    const rows = samples.map(({ id, bbox_xyxy }, at) => ({ id, bbox_xyxy: isWrong(at) ? null : bbox_xyxy }))
    await importPredictions(db, { dataset: 'cups', name, path: file(`${name}.jsonl`, rows) }, () => {})
  }

  await app.open('/analyse/1')
  const finding = page.getByRole('list', { name: 'Findings' }).getByRole('listitem')
  await expect(finding).toContainText(
    'Accuracy is 0.0% where the expression has “striped” (40 samples), and 100.0% on the rest.',
  )
  await expect(page.locator('main')).not.toContainText(/0\.00%|by split|No answer|Wrong box/)
  await finding.getByRole('button', { name: 'Review…' }).click()
  await expect(page.getByRole('dialog')).toContainText('40 samples to draw from')
  await page.keyboard.press('Escape')
  await finding.getByRole('link', { name: 'Samples', exact: true }).click()
  await expect(page.getByText('40 samples of 200')).toBeVisible()
  await expect(page.getByRole('grid')).toContainText('No box')
  await expect(page.getByRole('group', { name: 'Blame' })).toBeHidden()

  await app.open('/compare?runs=1,2,3')
  await expect(finding).toContainText('weak is 97.5 points behind good where the expression has “striped”')
  const who = page.getByRole('region', { name: 'Who is right on what' }).getByRole('link')
  await expect(who).toHaveText(['Wrong in all 1', 'Only C wrong 1', 'Only A wrong 39', 'Right in all 159'])
  await who.nth(2).click()
  const cell = page.getByRole('region', { name: 'Only A wrong' })
  await expect(cell.getByRole('heading', { level: 3 })).toHaveText('No box 39')
  const drawn = await cell
    .locator('.box-mark[data-kind=alternative]')
    .first()
    .evaluate((box) => getComputedStyle(box).borderColor)
  await expect(page.locator('.compared-letter').nth(1)).toHaveCSS('border-color', drawn)
  await cell.getByRole('button', { name: 'Groups' }).click()
  await page.getByRole('option', { name: 'By finding' }).click()
  await expect(cell.getByRole('heading', { level: 3 })).toHaveText('Where the expression has “striped” 39')
})
