import { toXyxy } from '../../src/core/geometry/box.ts'
import { applyChange } from '../../src/engine/review/apply-change.ts'
import { readReview } from '../../src/engine/review/read-review.ts'
import { labelledSample } from '../../src/engine/store/labels.ts'
import { expect, test } from './support/app.ts'
import { failRequests, slowDown } from './support/network.ts'

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key)
}

// The failures are the samples 3, 4 and 5 of each five.
test('keys faster than the replies act on the sample that they lead to', async ({ app, page }) => {
  const { runId } = await app.seed({ images: 12 })
  const review = (id) => readReview(app.context.db, id, runId)
  const tagged = () =>
    app.context.db.prepare("SELECT sample_id || ':' || tag_id FROM taggings ORDER BY rowid").pluck().all()
  await app.open(`/browse?run=${runId}`)
  await page.getByRole('gridcell').first().waitFor()
  await slowDown(page)

  await test.step('in the grid, with the panel closed', async () => {
    await page.keyboard.type('n2n3an1 r2')
    await press(page, 'Escape', 'n', 'ArrowRight', '4')
    await expect.poll(tagged).toEqual(['3:2', '4:3', '6:4'])
    await expect.poll(() => review(4).note).toBe('n1 r2')
  })

  await test.step('a card that is out of sight is shown', async () => {
    await page.getByRole('grid').evaluate((grid) => grid.scrollTo(0, 1e6))
    await expect(page.locator('[data-current]')).toHaveCount(0)
    await press(page, '5')
    await expect(page.locator('[data-current]')).toBeInViewport()
    await expect.poll(() => review(6).tagIds).toEqual([4, 5])
  })

  await test.step('into a trace, through three more, and back', async () => {
    await press(page, 'Enter', 'n', '1', 'n', 'ArrowRight', 'x', 'a', '7', 'Escape', 'ArrowLeft', '6', 'Escape', '2')
    await expect.poll(() => tagged().slice(4)).toEqual(['8:1', '9:6', '9:2'])
    expect([review(10).note, labelledSample(app.context.db, 10).label.excluded]).toEqual(['7', true])
  })

  await test.step('keys for a sample that fails to load are dropped', async () => {
    await failRequests(page, 'neighbours')
    await press(page, 'n', '7')
    await expect(page.getByText('Ignored 1 key')).toBeVisible()
    expect(tagged()).toHaveLength(7)
  })
})

test('undo reverses the step that is meant, and nothing typed is lost @long', async ({ app, page }) => {
  const { runId } = await app.seed({ images: 1 })
  const review = (id) => readReview(app.context.db, id, runId)
  const label = (id) => labelledSample(app.context.db, id).label
  await app.open(`/sample/3?run=${runId}`)
  await page.getByRole('region', { name: 'Review' }).waitFor()
  const toast = page.getByRole('alertdialog')
  await slowDown(page)

  await test.step('after X, and after a failed undo', async () => {
    await press(page, '1', 'x', 'ControlOrMeta+z')
    await expect(toast).toContainText('Undone: Excluded')
    expect([review(3).tagIds, label(3).excluded]).toEqual([[1], false])
    await press(page, '2')
    await expect.poll(() => review(3).tagIds).toEqual([1, 2])
    await failRequests(page, 'review/apply')
    await press(page, 'ControlOrMeta+z')
    await expect(toast).toContainText('Could not undo')
    await failRequests(page, null)
    await press(page, 'ControlOrMeta+z')
    await expect.poll(() => review(3).tagIds).toEqual([1])
  })

  await test.step('a note whose save fails, and an expression at a reload', async () => {
    await failRequests(page, 'review/apply')
    await page.keyboard.type('akept')
    await press(page, 'Escape', 'ArrowRight')
    await expect(page.getByText('Not saved: Edited a note')).toBeVisible()
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('cup with nothing in it')
    await page.getByRole('tab', { name: 'Label' }).click()
    await page.getByRole('textbox', { name: 'Expression' }).fill('an empty cup')
    await page.reload()
    await expect.poll(() => [review(3).note, label(4).expression]).toEqual(['kept', 'an empty cup'])
  })

  await test.step('corners that pass the old ones', async () => {
    await page.getByRole('tab', { name: 'Label' }).click()
    await page.getByLabel('x1').focus()
    await press(page, 'ControlOrMeta+a')
    for (const corner of ['400', '370', '600', '390']) {
      await page.keyboard.type(corner)
      await press(page, 'Tab')
    }
    await expect.poll(() => label(4).truth.map(toXyxy)).toEqual([[400, 370, 600, 390]])
  })

  await test.step('the toast of a bulk tag', async () => {
    await page.getByRole('button', { name: 'Back to the grid' }).click()
    await page.getByRole('gridcell').first().waitFor()
    await press(page, 'ControlOrMeta+a', '6', 'Escape', '7')
    await expect.poll(() => review(4).tagIds).toEqual([6, 7])
    await toast.getByRole('button', { name: 'Undo' }).click()
    await expect.poll(() => [review(4).tagIds, review(5).tagIds]).toEqual([[7], []])
  })
})

test('a tag ends as it was meant, whatever happens to its request @long', async ({ app, page }) => {
  const { runId } = await app.seed({ images: 1 })
  const review = (reviewerId) => readReview(app.context.db, 3, runId, reviewerId)
  const button = (name) => page.getByRole('button', { name })

  await app.open(`/sample/3?run=${runId}`)
  await button('Merged instances').waitFor()
  await slowDown(page)

  await test.step('a slip that is taken back, and R after a digit', async () => {
    await press(page, '1', '1', 'x')
    await expect.poll(() => labelledSample(app.context.db, 3).label.excluded).toBe(true)
    expect(review()).toMatchObject({ tagIds: [], reviewed: false })
    await press(page, '1', 'r', 'x')
    await expect.poll(() => labelledSample(app.context.db, 3).label.excluded).toBe(false)
    expect(review()).toMatchObject({ tagIds: [1], reviewed: true })
  })

  await test.step('a lost reply, saved again', async () => {
    await failRequests(page, 'review/apply', { arrives: true })
    await press(page, '2')
    await expect(page.getByText(/^Not saved/)).toContainText('Tagged 1 sample “Merged instances”')
    await failRequests(page, null)
    await button('Save again').click()
    await press(page, '3')
    await expect.poll(() => review().tagIds).toEqual([1, 2, 3])
  })

  await test.step('a failure, and the same key again', async () => {
    await failRequests(page, 'review/')
    await press(page, '4')
    await expect(page.getByText(/^Not saved/)).toBeVisible()
    await failRequests(page, null)
    await press(page, '4')
    await expect.poll(() => review().tagIds).toEqual([1, 2, 3, 4])
    await expect(page.getByText(/^Not saved/)).toHaveCount(0)
  })

  await test.step('a reload after a failure, with more keys on their way', async () => {
    await failRequests(page, 'review/apply')
    await press(page, '5')
    await expect(page.getByText(/^Not saved/)).toBeVisible()
    await press(page, '1', '6', '6', '7')
    await page.reload()
    await expect.poll(() => review().tagIds).toEqual([2, 3, 4, 5, 7])
  })

  await test.step('undo takes back the last visit to a note, inside the field too', async () => {
    const note = page.getByRole('textbox', { name: 'Note' })
    await note.fill('too dark')
    await note.blur()
    await note.press('End')
    await note.pressSequentially(' here')
    await expect.poll(() => review().note).toBe('too dark here')
    await press(page, 'ControlOrMeta+z')
    await expect(note).toHaveValue('too dark')
    await press(page, 'ControlOrMeta+Shift+z')
    await expect(note).toHaveValue('too dark here')
    await press(page, 'Escape', 'ControlOrMeta+z')
    await expect.poll(() => review().note).toBe('too dark')
  })

  await test.step('a note that another window has changed meanwhile', async () => {
    const note = page.getByRole('textbox', { name: 'Note' })
    await expect(note).toHaveValue('too dark')
    applyChange(app.context.db, { runId, edits: [{ kind: 'note', sampleId: 3, text: 'theirs' }] })
    await note.fill('mine')
    await note.blur()
    await expect(note).toHaveValue('theirs\n\nmine')
  })

  await test.step('each reviewer has a history, and a blind one sees no model', async () => {
    await button(/^Reviewer/).click()
    await page.getByRole('menuitem', { name: 'New reviewer…' }).click()
    await page.getByRole('textbox', { name: 'Name' }).fill('Second')
    await press(page, 'Enter')
    await button('Reviewer: Second').click()
    await page.getByRole('menuitem', { name: 'Review blind' }).click()
    await expect(page.getByRole('menu')).toHaveCount(0)
    await press(page, 'ControlOrMeta+z')
    await expect(page.getByText('Nothing to undo')).toBeVisible()
    expect(review(1).note).toBe('theirs\n\nmine')
    await button(/^All calls/).click()
    await expect(page.locator('.raw-call .grow').last()).toHaveText(/^\w+$/)
    await press(page, 'Escape')
    await page.getByRole('tab', { name: 'What if' }).click()
    await expect(page.getByText('What if is hidden while you review blind')).toBeVisible()
  })

  await test.step('a corner beyond the image waits at its field', async () => {
    const before = labelledSample(app.context.db, 3).label
    await page.getByRole('tab', { name: 'Label' }).click()
    await page.getByLabel('x2').fill('5000')
    await press(page, 'Tab')
    await expect(page.getByText(/^At most \d+/)).toBeVisible()
    expect(labelledSample(app.context.db, 3).label).toEqual(before)
  })
})
