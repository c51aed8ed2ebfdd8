import { expect, expectAccessible, test } from './support/app.ts'

test('analyses a run: the funnel, the oracle, the sliders and the tables @long', async ({ app, page }) => {
  const { runId } = await app.seed()
  await app.open('/analyse')
  await expect(page).toHaveURL(new RegExp(`/analyse/${runId}$`))
  const funnel = page.getByRole('region', { name: 'Where the targets were lost' })
  await expect(funnel.getByRole('group')).toMatchAriaSnapshot(`
    - link "All samples, 100.0, 10 samples"
    - link /^Not detected, −20.0, 2 samples/
    - link /^Rejected, −20.0, 2 samples/
    - link /^Wrong pick, −20.0, 2 samples/
    - link "Correct, 40.0, 4 samples"`)
  app.models.intercept = () => 'Answer: 1'
  await funnel.getByRole('button', { name: 'Rerun 2 with the oracle' }).click()
  await expect(page.getByRole('dialog')).toContainText('first-diagnose, on 2 samples: about 1 model call')
  await page.getByRole('button', { name: 'Start', exact: true }).click()
  await expect(funnel.getByRole('link', { name: /bad description/ })).toHaveAccessibleName(/2 samples$/)

  const calls = app.models.calls.length
  const candidates = page.getByRole('row', { name: /^Candidates/ }).getByRole('cell')
  await expect(candidates).toHaveText(['2.0', '80.0%', '–', '0.0%'])
  await page.getByRole('slider', { name: 'Score threshold' }).press('Home')
  await expect(candidates.first()).toHaveText('3.0')
  await page.getByRole('slider', { name: 'NMS overlap' }).press('End')
  await expect(candidates.first()).toHaveText('4.0')
  await page.getByRole('slider', { name: 'Minimum area' }).press('Home')
  await expect(candidates.first()).toHaveText('5.0')
  expect(app.models.calls).toHaveLength(calls)
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Candidates: missed samples' }).click()
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText([/saucer/, /saucer/])
  await page.keyboard.press('Escape')
  await page.locator('[data-key^="raw "]').last().click()
  await expect(page.getByRole('dialog')).toContainText('Raw boxes')
  await page.keyboard.press('Escape')

  const figure = await app.save('funnel.svg', async () => {
    await funnel.getByRole('button', { name: 'Save the figure' }).click()
    await page.getByRole('menuitem', { name: 'SVG' }).click()
  })
  expect(figure).toMatchObject({ name: 'first-funnel.svg', text: expect.stringContaining('of which bad description') })

  await page.getByRole('button', { name: 'Tables' }).click()
  await page.getByRole('tab', { name: 'LaTeX' }).click()
  await expect(page.getByRole('textbox', { name: 'Tables' })).toHaveValue(/first & 40.0 & 40.0/)
  await page.keyboard.press('Escape')

  await page.getByText('Breakdowns', { exact: true }).click()
  await expect(page.getByRole('region', { name: 'By target shape' })).toBeVisible()
  await page.getByRole('link', { name: '40.0% above IoU 0.75' }).click()
  await expect(page).toHaveURL(/\/browse.*iouMin=0.75/)
  await page.goBack()
  // The focus outlasts a new drawing.
  const saucer = page.getByRole('region', { name: 'By category' }).getByRole('link', { name: /saucer/ })
  await saucer.focus()
  const { width } = await saucer.boundingBox()
  await page.setViewportSize({ width: 1180, height: 720 })
  await expect.poll(async () => (await saucer.boundingBox())?.width).toBeLessThan(width)
  await page.keyboard.press('Enter')
  await expect(page).toHaveURL(/\/browse.*category=saucer/)
  await page.goBack()

  app.models.intercept = undefined
  await page.getByRole('button', { name: 'Experiments' }).click()
  await page.getByRole('menuitem', { name: /Per-candidate selection/ }).click()
  await page.getByLabel('Random subset of').fill('4')
  await expect(page.getByRole('dialog')).toContainText(/on 4 samples: about \d+ model calls/)
  await page.getByRole('button', { name: 'Start and compare' }).click()
  await expect(page.getByRole('row', { name: 'select.form' })).toContainText('singleper-candidate')
})
