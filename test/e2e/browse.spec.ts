import { fillWorkspace } from '../../bench/support/large-workspace.ts'
import { cli } from '../support/cli.ts'
import { finishRun } from '../support/seed.ts'
import { expect, expectAccessible, test } from './support/app.ts'

const cards = (page) => page.getByRole('gridcell')
const group = (page, title) => page.getByRole('group', { name: title, exact: true })
const choice = (page, title, label) => group(page, title).locator('label', { hasText: label })

async function pick(page, label, option) {
  await page.getByRole('button', { name: new RegExp(`${label}$`) }).click()
  await page.getByRole('option', { name: option }).click()
}

test('filters with counts, in the address and in saved views', async ({ app, page }) => {
  await app.seed()
  await finishRun(app.context, { name: 'contrary', from: 'first', patches: [{ selector: { model: 'contrary' } }] })
  await app.open('/browse')
  await expect(page).toHaveURL(/dataset=1&run=2/)
  await pick(page, 'Run', 'first')
  await expect(cards(page)).toHaveCount(10)
  await expect(cards(page).first().locator('img')).toHaveJSProperty('naturalWidth', 320)
  await expect(cards(page).first().locator('[data-kind=truth], [data-kind=prediction]')).toHaveCount(2)
  await expect(cards(page).nth(2)).toContainText('the smaller <b>cup</b>')
  await expectAccessible(page)

  await choice(page, 'Verdict', 'Wrong').click()
  await expect(cards(page)).toHaveCount(6)
  await expect(choice(page, 'Verdict', 'Correct')).toHaveText('Correct 4')
  await expect(choice(page, 'Split', 'val')).toHaveText('val 3')
  await choice(page, 'Split', 'val').click()
  await choice(page, 'Blame', 'Rejected').click()
  await page.reload()
  await expect(cards(page)).toHaveText([/cup with nothing in it/])

  await page.getByRole('button', { name: 'Views' }).click()
  await page.getByRole('menuitem', { name: 'Save this view' }).click()
  await page.getByRole('textbox', { name: 'Name' }).fill('Refusals')
  await page.keyboard.press('Enter')
  await page.getByRole('button', { name: 'Clear all' }).click()
  await expect(cards(page)).toHaveCount(10)

  await page.keyboard.press('/')
  await page.keyboard.type('right cu')
  await expect(cards(page)).toHaveText([/right cup/, /right cup/])
  await page.getByRole('button', { name: 'Remove Expression: right cu' }).click()
  await page.getByRole('searchbox', { name: 'Words in the trace' }).fill('"no candidate fits"')
  await expect(cards(page)).toHaveText([/nothing/, /nothing/])
  await choice(page, 'Category', 'cup').click()
  await page.getByRole('searchbox', { name: 'Words in the expression' }).fill('zebra')
  await page.getByRole('button', { name: 'Clear the filters' }).click()

  await pick(page, 'Order', 'Lowest IoU first')
  await expect(cards(page).first()).toContainText('IoU 0.00')
  await page.getByRole('slider', { name: /^From/ }).press('PageUp')
  await expect(cards(page)).toHaveCount(4)
  await page.goBack()
  await expect(cards(page)).toHaveCount(10)

  await group(page, 'Against another run').getByText('Against another run').click()
  await pick(page, 'Other run', 'contrary')
  await choice(page, 'Against another run', 'Only the other right').click()
  await expect(cards(page)).toHaveText([/smaller/, /smaller/])

  await page.getByRole('button', { name: 'Views' }).click()
  await page.getByRole('menuitem', { name: 'Refusals', exact: true }).click()
  await expect(cards(page)).toHaveText([/cup with nothing in it/])
  await page.setViewportSize({ width: 1920, height: 1080 })
  await expectAccessible(page)

  await page.getByRole('button', { name: 'Views' }).click()
  await page.getByRole('menuitem', { name: 'Rename this view' }).click()
  await page.getByRole('textbox', { name: 'Name' }).fill('Rejected')
  await page.keyboard.press('Enter')
  await page.getByRole('button', { name: 'Views: Rejected' }).click()
  await page.getByRole('menuitem', { name: 'Delete this view' }).click()
  await expect(page.getByRole('button', { name: 'Views', exact: true })).toBeVisible()
  await page.getByRole('button', { name: 'Undo' }).last().click()
  await expect(page.getByRole('button', { name: 'Views: Rejected' })).toBeVisible()
  expect((await cli(app.workspace, 'export', 'first', '--view', 'Rejected', '--json')).json).toMatchObject([
    { id: '0/3' },
  ])
})

test('an empty workspace, then a long grid with no run and no images @long', async ({ app, page }) => {
  await app.open('/browse')
  await expect(page.getByRole('link', { name: 'Add a dataset' })).toBeVisible()

  fillWorkspace(app.context.db, { samples: 5000, runs: 0 })
  await page.reload()
  await expect(page.getByText('715 images are missing')).toBeVisible()
  await expect(cards(page).first()).toContainText('No image')
  await expect(cards(page).first().locator('[data-kind=truth]')).toHaveCount(1)
  await expect(group(page, 'Verdict')).toHaveCount(0)
  await expectAccessible(page)

  await page.keyboard.press('End')
  await expect(page.locator('[data-current]')).toContainText('s5000')
  expect(await cards(page).count()).toBeLessThan(60)

  await page.keyboard.press('Enter')
  await expect(page).toHaveURL(/sample\/5000/)
  await expect(page.getByText('5,000 of 5,000')).toBeVisible()
  await page.keyboard.press('ArrowLeft')
  await expect(page.getByText('4,999 of 5,000')).toBeVisible()
  await page.goBack()
  await expect(page.locator('[data-current]')).toContainText('s4999')
  await expect(page.locator('[data-current]')).toBeInViewport()

  await app.open('/browse?dataset=1&run=7')
  await expect(page.getByText('This run no longer exists')).toBeVisible()
})

test('the grid follows a run that another process drives', async ({ app, page }) => {
  await app.seed()
  const gate = Promise.withResolvers()
  app.models.intercept = () => gate.promise
  const running = finishRun(app.context, { name: 'live', from: 'first', patches: [{ selector: { model: 'other' } }] })
  await app.open('/browse?run=2&verdict=correct')
  await expect(choice(page, 'Verdict', 'Pending')).toHaveText('Pending 10')
  gate.resolve()
  await running
  await expect(cards(page)).toHaveCount(4)
})
