import { drawAudit } from '../../src/engine/review/audit/draw-audit.ts'
import { addStreet, objectAt, writeRows } from '../audit/support.ts'
import { expect, expectAccessible, test } from './support/app.ts'

async function press(page, keys) {
  for (const key of keys.split(' ')) await page.keyboard.press(key)
}

const IN_ORDER = 'SELECT verdict FROM verdicts ORDER BY changed_at'
const verdictsIn = ({ db }) => db.prepare(IN_ORDER).pluck().all()
const progress = (page) => page.getByRole('progressbar', { name: 'Judged' })

async function openAudit(app, page) {
  const { runIds } = await addStreet(app.context)
  const { id } = drawAudit(app.context.db, { name: 'audit', runIds, suspects: 5, random: 0, seed: 0 })
  await app.open(`/review/${id}/judge`)
  await expect(progress(page)).toContainText('0 of 5')
}

test('audits labels by keyboard, and the comparison follows', async ({ app, page }) => {
  const { runIds } = await addStreet(app.context)
  await app.open(`/compare?runs=${runIds}`)
  await page.getByRole('button', { name: 'Audit labels' }).press('Enter')
  await page.getByLabel('At random').fill('0')
  await press(page, 'Enter')
  await expect(page.getByText('learned chose another object')).toBeVisible()
  await press(page, '1 3 v a n Enter b 4 b Enter 2 ArrowRight b Enter')
  await expect(page.getByText('You have judged every label')).toBeVisible()
  await expect
    .poll(() => verdictsIn(app.context))
    .toEqual(['fine', 'wrong-words', 'wrong-box', 'ambiguous', 'wrong-box'])
  await press(page, 'Escape')
  await expect(page.getByText('seeing passes learned')).toBeVisible()
  await app.open(`/compare?runs=${runIds}`)
  await expect(page.getByText('by the source labels, on 30 shared samples')).toBeVisible()
  await press(page, 'Shift+L')
  await expect(page.getByText('by the corrected labels, on 29 shared samples')).toBeVisible()
})

test('a hurried audit loses no verdict and gives none to another label @long', async ({ app, page }) => {
  await openAudit(app, page)
  await expectAccessible(page)
  await page.route('**/rpc/audit/**', async (route) => {
    await new Promise((resolve) => setTimeout(resolve, 150))
    await route.continue()
  })
  await press(page, '1 1 Control+z 5')
  await expect.poll(() => verdictsIn(app.context)).toEqual(['fine', 'drop'])
  await page.unrouteAll({ behavior: 'wait' })

  await press(page, '3 Enter')
  await expect(page.getByText('Give the box other words first')).toBeVisible()
  await page.getByLabel('New words').fill('red van')
  await page.reload()
  await expect(page.getByLabel('New words')).toHaveValue('red van')
  app.allowConsoleError(/net::ERR_/)
  await page.route('**/rpc/audit/judge', (route) => route.abort())
  await press(page, 'Enter')
  await expect(page.getByText('Not saved: Wrong words for “red car”')).toBeVisible()
  await page.unrouteAll()
  await page.reload()
  await expect(progress(page)).toContainText('3 of 5')
  // Held down.
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down('1')
  await page.keyboard.up('1')
  await expect.poll(() => verdictsIn(app.context)).toEqual(['fine', 'drop', 'wrong-words', 'fine'])
  await expect(progress(page)).toContainText('4 of 5')
})

test('imports errata, settles a conflict with an undo, and exports them @long', async ({ app, page }) => {
  await openAudit(app, page)
  await press(page, '1 Escape')
  const rows = [
    { id: 's28', verdict: 'wrong-box', bbox_xyxy: objectAt(3), reviewer: 'second', reason: 'it is the last car' },
    { id: 's1', verdict: 'drop', was: { expression: 'a bus' } },
    { id: 's2', verdict: 'drop' },
  ]
  await page.getByRole('button', { name: 'Import errata' }).click()
  await page.getByLabel('File of errata').fill(writeRows(app.workspace, 'theirs', rows))
  await press(page, 'Tab')
  await page.getByRole('button', { name: 'Import', exact: true }).click()
  await expect(page.getByText('Applied 1 verdict to street; 1 in conflict, 1 not applied.')).toBeVisible()
  await page.getByRole('button', { name: 'Settle the conflicts' }).click()
  const theirs = page.getByText('Wrong box, by second: it is the last car')
  await page.getByRole('button', { name: 'Take theirs' }).click()
  await expect(theirs).toBeHidden()
  await page.getByRole('dialog').getByRole('button', { name: 'Undo' }).click()
  await expect(theirs).toBeVisible()
  await press(page, 'Escape')
  await expectAccessible(page)
  const { text } = await app.save('errata.jsonl', () => page.getByRole('button', { name: 'Export errata' }).click())
  expect(text.match(/(?<="verdict":")[^"]+/g)).toEqual(['drop', 'fine'])
})
