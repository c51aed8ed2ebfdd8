import { expect, expectAccessible, test } from './support/app.ts'

test('analyses a run: the funnel, the oracle, the sliders and the tables', async ({ app, page }) => {
  const { runId } = await app.seed()
  await app.open('/analyse')
  await expect(page).toHaveURL(new RegExp(`/analyse/${runId}$`))
  const funnel = page.getByRole('region', { name: 'Where the targets were lost' })
  await expect(funnel.getByRole('link')).toHaveText([
    /All samples100.0/,
    /Not detected−20.0/,
    /Rejected−20.0/,
    /Wrong pick−20.0/,
    /Correct40.0/,
  ])
  app.models.intercept = () => 'Answer: 1'
  await funnel.getByRole('button', { name: 'Rerun 2 with the oracle' }).click()
  await expect(page.getByRole('dialog')).toContainText('first-diagnose, on 2 samples: about 1 model call')
  await page.getByRole('button', { name: 'Start', exact: true }).click()
  await expect(funnel.getByRole('link', { name: /Bad description/ })).toContainText('2 samples')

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

  const figure = await app.save('funnel.svg', async () => {
    await funnel.getByRole('button', { name: 'Save the figure' }).click()
    await page.getByRole('menuitem', { name: 'SVG' }).click()
  })
  expect(figure).toMatchObject({ name: 'first-funnel.svg', text: expect.stringContaining('of which bad description') })

  await page.getByRole('button', { name: 'Tables' }).click()
  await page.getByRole('tab', { name: 'LaTeX' }).click()
  await expect(page.getByRole('textbox', { name: 'Tables' })).toHaveValue(/first & 40.0 & 40.0/)
  await page.keyboard.press('Escape')

  await page.getByRole('link', { name: '40.0% above IoU 0.75' }).click()
  await expect(page).toHaveURL(/\/browse.*iouMin=0.75/)
  await page.goBack()
  await page
    .getByRole('region', { name: 'By category' })
    .getByRole('link', { name: /saucer/ })
    .click()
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
