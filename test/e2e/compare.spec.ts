import { saveServer } from '../../src/engine/models/servers/saved-servers.ts'
import { finishRun } from '../support/seed.ts'
import { expect, expectAccessible, test } from './support/app.ts'

test('tries another LLM, reads the comparison, and tags a sample across the runs', async ({ app, page }) => {
  const { runId } = await app.seed()
  await saveServer(app.context, {
    name: 'Lab',
    baseUrl: app.models.baseUrl,
    key: { source: 'none' },
    concurrency: 4,
    prices: [],
  })
  await app.open(`/compare?runs=${runId}`)
  await page.getByRole('button', { name: 'Experiments' }).click()
  await page.getByRole('menuitem', { name: /Try other LLMs/ }).click()
  await page.getByRole('combobox', { name: 'Selector 1 model' }).fill('contrary')
  await page.keyboard.press('Tab')
  await expect(page.getByText('first-contrary, on 10 samples: about 5 model calls')).toBeVisible()
  app.models.calls.length = 0
  await page.getByRole('button', { name: 'Start and compare' }).click()

  const pair = page.getByRole('region', { name: 'A against B' })
  await expect(pair.getByRole('link')).toHaveText(['Both right 0', 'Only A 4', 'Only B 2', 'Neither 4'])
  await expect(pair).toContainText(
    'first is 20.0 points ahead of first-contrary, but their scores differ on only 2 images',
  )
  await expect(page.getByRole('row', { name: 'selector.model' })).toContainText('scriptedcontrary')
  expect(app.models.calls.map(({ stage }) => stage)).toEqual(Array(5).fill('select'))
  await expectAccessible(page)

  await pair.getByRole('link', { name: 'Only B' }).click()
  const samples = page.getByRole('region', { name: 'Only B' }).getByRole('listitem')
  await expect(samples).toHaveText([/the smaller <b>cup<\/b>/, /the smaller <b>cup<\/b>/])
  await samples.first().click()
  await expect(page.locator('[data-parting]')).toContainText(/select.*First difference.*B differs from A/)
  await expect(page.locator('[data-parting]')).toBeInViewport()
  await page.getByRole('button', { name: 'caption, concepts, detect, filter, describe' }).click()
  await page.getByRole('button', { name: 'caption', exact: true }).click()
  await expect(page.getByText('Two cups stand on a table.')).toHaveCount(2)
  await expect(page.getByRole('region', { name: 'first-contrary' })).toContainText('Correct')
  await expect(page.getByText('1 of 2', { exact: true })).toBeVisible()
  const tag = page.getByRole('button', { name: 'Occlusion hallucination' })
  await expect(tag).toHaveAttribute('aria-pressed', 'false')
  await page.keyboard.press('1')
  await expect(tag).toHaveAttribute('aria-pressed', 'true')
  expect(app.context.db.prepare('SELECT run_id FROM taggings').pluck().all()).toEqual([runId])
  await expectAccessible(page)
  await page.keyboard.press('ArrowRight')
  await expect(page.getByText('2 of 2', { exact: true })).toBeVisible()
  await page.keyboard.press('Escape')
  await page.getByRole('link', { name: 'Open in the grid' }).click()
  await expect(page).toHaveURL(/\/browse.*cell=only-other/)
})

test('labels an oracle, and saves a panel of ticked samples @long', async ({ app, page }) => {
  const { runId: from } = await app.seed()
  const twin = await finishRun(app.context, { name: 'twin', from, patches: [{ selector: { model: 'twin' } }] })
  await finishRun(app.context, { name: 'told', from, patches: [{ oracle: 'query' }] })
  await app.open(`/compare?runs=${from},${twin}`)
  await page.getByRole('button', { name: 'Add a run' }).click()
  await page.getByRole('option', { name: /told/ }).click()
  await expect(page.getByRole('columnheader', { name: /told/ })).toContainText('oracle')
  await page.getByRole('button', { name: 'Pair' }).click()
  await page.getByRole('option', { name: /B and C/ }).click()
  await expect(page.getByRole('region', { name: 'B against C' })).toContainText('right on exactly the same samples')

  await expect(page.getByRole('link', { name: 'Open in the grid' })).toHaveAttribute(
    'href',
    /run=2.*versus=3&cell=only-this/,
  )

  await app.open(`/compare?runs=${from},${twin}&list=neither`)
  await page
    .getByRole('checkbox', { name: /in the panel/ })
    .first()
    .press('Space')
  const panel = await app.save('panel.pdf', async () => {
    await page.getByRole('button', { name: 'Panel of 1' }).click()
    await page.getByRole('menuitem', { name: 'PDF' }).click()
  })
  expect(panel.text).toMatch(/^%PDF/)
})
