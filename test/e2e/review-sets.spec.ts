import { saveView } from '../../src/engine/store/views.ts'
import { finishRun } from '../support/seed.ts'
import { expect, expectAccessible, test } from './support/app.ts'

test('two people review a set, one of them blind, and settle where they differ @long', async ({ app, page }) => {
  const { runId } = await app.seed()
  const button = (name) => page.getByRole('button', { name })
  const choose = async (menu, item) => {
    await button(menu).click()
    await page.getByRole('menuitem', { name: item }).click()
  }
  const review = async (keys) => {
    await button('Start reviewing').click()
    await page.getByRole('region', { name: 'Review' }).waitFor()
    await page.keyboard.type(keys)
    await expect(page.getByRole('progressbar', { name: 'Reviewed' })).toContainText('4 of 4')
  }
  await app.open('/review')
  await button('Draw a set').click()
  await expect(page.getByRole('dialog')).toContainText('6 samples to draw from')
  await page.getByRole('textbox', { name: 'Samples' }).fill('4')
  await button(/^Draw$/).click()
  await review('0n0nrnr')

  await page.getByRole('link', { name: 'Review', exact: true }).click()
  await choose(/^Reviewer/, 'New reviewer…')
  await page.getByRole('textbox', { name: 'Name' }).fill('Second')
  await page.keyboard.press('Enter')
  await choose('Reviewer: Second', 'Review blind')
  await review('0n0n0nr')
  await expect(page.locator('main')).not.toContainText(/first|Default reviewer/)
  await page.keyboard.press('Escape')
  await expect(page.getByRole('gridcell')).toHaveCount(4)
  await expect(page.locator('main')).not.toContainText(/\bfirst\b(?<!IoU first)|Default reviewer|Reviewers differ/)
  await page.getByRole('link', { name: 'Runs' }).click()
  await button('Leave blind mode').click()

  await app.open('/review/1')
  const row = page.getByRole('row', { name: /^Wrong instance/ }).first()
  await expect(row).toContainText(/62\.5%.*37\.5.*0\.50/)
  await expectAccessible(page)
  await button('Settle 1 disagreement').click()
  await expect(page.getByRole('list', { name: 'Other reviewers' })).toContainText(
    /Default reviewer.*No tag.*Second.*Wrong instance/,
  )
  await page.keyboard.press('0')
  await page.getByRole('progressbar').getByText('1 of 1').click()
  await expect(row).toContainText(/62\.5%.*75\.0%/)
  await app.save('set.groundscope', () => choose('Share', /^The set, with/))
  await expect(page.getByRole('alertdialog')).toContainText('4 samples')

  await test.step('a saved view of a deleted run says so, and can be deleted', async () => {
    const gone = await finishRun(app.context, { name: 'gone', from: 'first' })
    saveView(app.context.db, { name: 'Old', filter: { run: gone, verdict: ['wrong'] } })
    app.context.db.exec(`DELETE FROM runs WHERE id = ${gone}`)
    await app.open(`/browse?run=${runId}`)
    await choose('Views', /^Old/)
    await expect(page.getByText('This run no longer exists')).toBeVisible()
    await choose('Views: Old', 'Delete this view')
    await page.getByRole('link', { name: 'Browse without it' }).click()
    await expect(page.getByRole('gridcell')).toHaveCount(10)
  })
})
