import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { applyChange } from '../../src/engine/review/apply-change.ts'
import { offerCorrection } from '../../src/engine/store/conflicts.ts'
import { databaseFile } from '../../src/engine/store/database.ts'
import { changeLabel, labelledSample } from '../../src/engine/store/labels.ts'
import { expect, expectAccessible, test } from './support/app.ts'

const button = (scope, name) => scope.getByRole('button', { name, exact: true })

test('a deletion, an import and a conflict can each be taken back or settled', async ({ app, page }) => {
  const { runId } = await app.seed()
  const { db } = app.context
  applyChange(db, { runId, edits: [{ kind: 'tag', tagId: 1, sampleIds: [1, 6] }] })
  changeLabel(db, 1, { expression: 'my words' })
  offerCorrection(db, 1, { truth: null, origin: null, expression: 'their words', excluded: false })
  const askToDelete = async (name) => {
    await button(page, `More for ${name}`).click()
    await page.getByRole('menuitem', { name: 'Delete' }).click()
  }

  await app.open('/datasets')
  const dialog = page.getByRole('dialog')
  await askToDelete('cups')
  await expect(dialog).toContainText('cups has runs (first)')
  await expect(button(dialog, 'Delete')).toBeDisabled()
  await button(dialog, 'Cancel').click()

  await button(page, 'Settle…').click()
  await button(dialog, 'Take theirs').click()
  await expect(dialog).toContainText('Every conflict is settled')
  expect(labelledSample(db, 1).label.expression).toBe('their words')

  const half = join(app.workspace, 'cups', 'half.jsonl')
  writeFileSync(
    half,
    readFileSync(join(app.workspace, 'cups', 'cups.jsonl'), 'utf8')
      .split('\n')
      .slice(0, 5)
      .join('\n'),
  )
  await app.open(`/datasets?import=${encodeURIComponent(half)}`)
  await page.getByRole('textbox', { name: 'Name' }).fill('cups')
  await button(dialog, 'Import').click()
  await button(page, 'Remove 5 unlisted samples…').click()
  await expect(dialog).toContainText('the figures of those runs change')
  await button(dialog, 'Remove').click()
  const card = page.getByRole('region', { name: 'cups', exact: true })
  await expect(card).toContainText('5 samples')
  await button(page, 'Undo the import').click()
  await expect(card).toContainText('10 samples')

  await app.open('/runs')
  const deleteRun = async () => {
    await askToDelete('first')
    await expect(dialog).toContainText('with 10 results and 2 tags')
    await button(dialog, 'Delete').click()
    await expect(button(page, 'More for first')).toBeHidden()
  }
  await deleteRun()
  await button(page, 'Undo').click()
  await deleteRun()
  await app.open('/settings')
  await expect(page.getByText(/snapshots? and the journal of your work take/)).toBeVisible()
  await expectAccessible(page)
  await button(page, 'Restore first').click()
  await expect(page.getByText('The trash is empty')).toBeVisible()
})

test('the window offers to recover a damaged workspace @window-only @window', async ({ app, page }) => {
  const { runId } = await app.seed()
  await app.open('/')
  const { electron, menu, answer } = app.running
  await electron.evaluate(({ dialog }) => {
    globalThis.asked = []
    dialog.showMessageBoxSync = ({ message }) => globalThis.asked.push(message) * 0
  })
  applyChange(app.context.db, { runId, edits: [{ kind: 'note', sampleId: 1, text: 'the last note' }] })
  await app.context.close()
  const other = test.info().outputPath('other')
  mkdirSync(other)
  await answer(other)
  await menu('Open workspace…')
  await expect.poll(() => readdirSync(join(app.workspace, 'locks', 'hosts'))).toEqual([])

  writeFileSync(databaseFile(app.workspace), 'no longer a database'.repeat(100))
  await answer(app.workspace)
  await menu('Open workspace…')
  await expect
    .poll(() => electron.evaluate(() => globalThis.asked))
    .toEqual(['This workspace is damaged', 'The workspace is recovered'])
  await expect(page.locator('main')).toContainText('first')
  await app.open(`/sample/1?run=${runId}`)
  await expect(page.getByRole('textbox', { name: 'Note' })).toHaveValue('the last note')
})
