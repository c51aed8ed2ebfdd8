import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { leaveAnnotations, startMirror } from '../fetch/mirror.ts'
import { LEFT_CUP, writeCups } from '../support/seed.ts'
import { expect, expectAccessible, test } from './support/app.ts'

const button = (scope, name) => scope.getByRole('button', { name, exact: true })

/** Tab leaves the field, which closes its list of completions. */
async function typePath(page, label, path) {
  await page.getByRole('combobox', { name: label }).fill(path)
  await page.keyboard.press('Tab')
}

async function choose(page, label, option) {
  await page.getByRole('button', { name: label }).click()
  await page.getByRole('option', { name: option, exact: true }).click()
}

async function download(app, page, item, name) {
  await button(page, 'Export').click()
  return app.save(name, () => page.getByRole('menuitem', { name: item, exact: true }).click())
}

test('previews a dataset, imports it, links its images and imports predictions @long', async ({ app, page }) => {
  app.allowConsoleError(/status of 400/)
  const images = join(app.workspace, 'elsewhere')
  const withImages = await writeCups(images)
  const alone = join(app.workspace, 'mugs.jsonl')
  writeFileSync(alone, readFileSync(withImages))

  await app.open('/datasets')
  const dialog = page.getByRole('dialog')
  await button(page, 'Import a dataset').click()
  await typePath(page, 'Annotation file or folder', `${alone}.gone`)
  await button(page, 'Preview').click()
  await expect(dialog.getByRole('alert')).toContainText('does not exist')
  await typePath(page, 'Annotation file or folder', withImages)
  await button(page, 'Preview').click()
  await expect(dialog).toContainText('10 samples · 2 images · 2 splits')
  await expect(dialog.getByRole('img', { name: 'cups-0.png' })).toHaveJSProperty('naturalWidth', 420)
  await expect(dialog.locator('.box-mark')).toHaveCount(2)
  await expectAccessible(page)

  await button(page, 'Change the files').click()
  await typePath(page, 'Annotation file or folder', alone)
  await button(page, 'Preview').click()
  await button(page, 'Import').click()
  const card = page.getByRole('region', { name: 'mugs', exact: true })
  await expect(card).toContainText('10 samples · 2 images, 2 missing')
  await expect(dialog).toBeHidden()

  await button(card, 'Link images').click()
  await typePath(page, 'Image folder', images)
  await button(page, 'Link').click()
  await expect(page.getByText('mugs has 2 of its 2 images.')).toBeVisible()
  await expect(card).not.toContainText('missing')

  const answers = join(app.workspace, 'other.jsonl')
  const rows = ['0/0', '0/1', '<b>x</b>'].map((id) => JSON.stringify({ id, text: JSON.stringify(LEFT_CUP) }))
  writeFileSync(answers, rows.join('\n'))
  await button(card, 'Import predictions').click()
  await typePath(page, 'Prediction file', answers)
  await button(page, 'Import').click()
  await expect(dialog.getByRole('alert')).toContainText('Choose the box convention')
  await choose(page, 'Box convention', 'x1, y1, x2, y2 in pixels')
  await button(page, 'Import').click()
  await expect(page.getByText('Imported the run other on mugs: 2 results, 1 correct (50.0%).')).toBeVisible()
  await expect(page.getByText('(id "<b>x</b>")')).toBeVisible()
  await expect(dialog).toBeHidden()
  await expect(page.getByRole('alert')).toHaveCount(0)
  await expectAccessible(page)

  const labels = await download(app, page, 'Corrected dataset', 'labels.jsonl')
  expect(labels.name).toBe('mugs.dataset.jsonl')
  expect(labels.text.trim().split('\n')).toHaveLength(10)
})

test('exports a filtered view for a colleague, and imports it', { tag: '@window' }, async ({ app, page }) => {
  const { datasetId, runId } = await app.seed()
  await app.open(`/browse?dataset=${datasetId}&run=${runId}&verdict=wrong`)
  const { path } = await download(app, page, 'Shared run with images', 'first.groundscope')

  await app.open('/datasets')
  await button(page, 'Import a shared run').click()
  await typePath(page, 'Shared file', path)
  await page.getByRole('textbox', { name: 'Dataset' }).fill('theirs')
  await button(page, 'Import').click()
  await expect(page.getByText('Imported the run first-2 on theirs: 6 results, 0 correct')).toBeVisible()
  await expect(page.getByRole('region', { name: 'theirs', exact: true })).toContainText('6 samples · 2 images ·')
})

test('fetches RefCOCO after showing its size and licence, and deletes it @long', async ({ app, page }) => {
  leaveAnnotations(app.workspace, 'refcoco_val')
  const mirror = await startMirror()
  try {
    app.env = mirror.env
    await app.open('/datasets')
    await button(page, 'Get RefCOCO').click()
    const dialog = page.getByRole('dialog')
    await expect(dialog).toContainText('About 130 MB for 5,657 samples')
    await expect(dialog).toContainText("Flickr's terms of use")
    await choose(page, 'Split', 'val')
    await page.getByRole('textbox', { name: 'First samples' }).fill('4')
    await page.keyboard.press('Tab')
    await expect(dialog).toContainText('for 4 samples')
    await expectAccessible(page)
    expect(mirror.requests).toEqual([])
    await button(page, 'Download').click()
    await expect(page.getByRole('region', { name: 'refcoco', exact: true })).toContainText('4 samples · 1 image ·')

    await button(page, 'More for refcoco').click()
    await page.getByRole('menuitem', { name: 'Delete' }).click()
    await button(dialog, 'Delete').click()
    await expect(page.getByText('No datasets yet')).toBeVisible()
  } finally {
    mirror.stop()
  }
})
