import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { MARKUP, writeCheckpoint, writeCheckpoints } from '../series/support.ts'
import { seedCups } from '../support/seed.ts'
import { expect, expectAccessible, test } from './support/app.ts'

test('a folder of checkpoints shows what training changed, and its page says the same offline', async ({
  app,
  page,
}) => {
  await seedCups(app.context)
  const folder = writeCheckpoints(join(app.workspace, 'tuned'), { reply: MARKUP })
  await app.open('/runs')
  await page.getByRole('button', { name: 'Import checkpoints' }).click()
  await page.getByRole('combobox', { name: 'Folder' }).fill(folder)
  await page.keyboard.press('Tab')
  await page.getByRole('button', { name: 'Import', exact: true }).click()
  const story = page.getByRole('region', { name: 'What training changed' }).getByRole('listitem')
  await expect(story.filter({ hasText: 'The image shows' })).toContainText('10 at step 2,000')

  writeCheckpoint(folder, 3000, { marks: '+-+-+', reply: MARKUP })
  await page.getByRole('button', { name: 'Add new checkpoints' }).click()
  await page.getByRole('button', { name: 'Import', exact: true }).click()
  await expect(story.filter({ hasText: 'The image shows' })).toContainText('10 at step 3,000')
  await expectAccessible(page)
  const told = await story.allTextContents()
  const { path } = await app.save('page.html', async () => {
    await page.getByRole('button', { name: 'Page to send' }).click()
    await page.getByRole('menuitem', { name: /^Page/ }).first().click()
  })

  await page.getByRole('tab', { name: 'Forgotten 2' }).click()
  await page
    .getByRole('link', { name: /cup with nothing in it/ })
    .first()
    .click()
  const side = page.getByRole('complementary', { name: 'This step' })
  await expect(side).toContainText(/Step 3,000.*The image shows/)
  await page.getByRole('slider', { name: 'Step' }).press('Home')
  await expect(side).toContainText(/Step 0Correct.*Cup 0/)
  await page.getByRole('link', { name: 'Runs', exact: true }).click()
  await expect(page.getByRole('rowheader')).toHaveText(['tuned5 checkpoints'])

  await page.context().setOffline(true)
  await page.goto(pathToFileURL(path).href)
  await expect(page.locator('.story').first().getByRole('listitem')).toHaveText(told)
  await page.getByLabel(/^History/).selectOption('Forgotten')
  const shown = page.locator('.samples > li:visible')
  await expect(shown).toHaveCount(2)
  await page.getByRole('slider').press('Home')
  await shown.first().getByText('Correct').locator('visible=true').click()
  await expect(shown.first().locator('pre:visible')).toHaveText(`Cup 0 ${MARKUP}`)
  await expect(page).toHaveTitle('tuned')
})
