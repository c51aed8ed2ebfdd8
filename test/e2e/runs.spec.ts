import { saveServer } from '../../src/engine/models/servers/saved-servers.ts'
import { findRun } from '../../src/engine/store/runs.ts'
import { saveView } from '../../src/engine/store/views.ts'
import { startModelServer } from '../support/model-server.ts'
import { finishRun, seedCups } from '../support/seed.ts'
import { expect, expectAccessible, test } from './support/app.ts'
import { card, choose, chooseModel, estimate, fromMenu } from './support/runs.ts'

async function saveLocal({ context, models }) {
  const prices = [{ model: 'scripted', input: 100, output: 200 }]
  await saveServer(context, { name: 'local', baseUrl: models.baseUrl, key: { source: 'none' }, concurrency: 1, prices })
  context.db.prepare('UPDATE servers SET models = ?').run('["contrary", "scripted"]')
}

/** For a few seconds, react-aria's announcer still points at the busy button of a closed dialog. */
const announcementsEnd = (page) => expect(page.locator('[data-live-announcer] [role=img]')).toHaveCount(0)

test('a run is set up on a seeded subset of a split, pauses at its cap, and goes on when that is raised @long', async ({
  app,
  page,
}) => {
  await seedCups(app.context, { images: 4 })
  await saveLocal(app)
  await app.open('/runs')
  await expect(page.getByText('No runs yet')).toBeVisible()
  await expect(page.getByRole('button', { name: 'New run' }).first()).toBeEnabled()
  await page.keyboard.press('n')
  await page.getByLabel('Name').fill('<i>capped</i>')
  await choose(page, 'Samples', 'Split: test')
  await page.getByLabel('Random subset').fill('8')
  await page.getByLabel('Seed').fill('3')
  await choose(page, 'Method', "Paper's method")
  await expect(page.getByText('(here the captioner, reasoner, selector) is too small')).toBeVisible()
  for (const role of ['Captioner', 'Reasoner']) {
    await choose(page, role, 'local')
    await expect(estimate(page)).toContainText(`Choose the ${role.toLowerCase()}'s model`)
    await chooseModel(page, role, 'scripted')
  }
  await expect(page.getByRole('combobox', { name: 'Selector model' })).toHaveValue('scripted')
  await expect(page.getByText('is too small')).toBeHidden()
  await page.getByLabel('Token cap').fill('9000')
  const json = page.getByLabel('Other config keys')
  await json.fill('{"filtr": 1}')
  await expect(estimate(page)).toContainText('filtr')
  await expect(page.getByRole('button', { name: 'Start', exact: true })).toBeDisabled()
  await json.fill(JSON.stringify({ detector: app.models.config.detector }))
  await expect(estimate(page)).toContainText(/^8 samples, about .* costing about/)
  expect(app.models.calls).toEqual([])
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Start', exact: true }).click()

  const run = card(page, '<i>capped</i>')
  await expect(run).toContainText('The cap of 9000 tokens is reached')
  await announcementsEnd(page)
  await expectAccessible(page)
  await run.getByRole('link', { name: 'Analyse' }).click()
  await page.getByRole('button', { name: 'Raise the cap' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Resume' }).click()
  await expect(page.getByRole('alert')).toContainText('Raise the cap above')
  await page.getByLabel('Token cap').fill('')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog')).toBeHidden()
  await page.goBack()
  await expect(run).toContainText(/Done.*3 of 8.*Spent[\d.]+K tokens cost \d/)

  const twin = await finishRun(app.context, {
    name: 'twin',
    split: 'test',
    limit: 8,
    seed: 3,
    reuse: [1],
    patches: [app.models.config],
  })
  const samplesOf = (id) => app.context.db.prepare('SELECT sample_id FROM results WHERE run_id = ?').pluck().all(id)
  expect(samplesOf(1)).toEqual(samplesOf(twin))
  await expect(card(page, 'twin')).toContainText(/Spent–\s*Saved by the cache[\d.]+K tokens/)
})

test('a live run shows its progress, pauses, resumes, and retries its failures', async ({ app, page }) => {
  await app.seed()
  let release
  const held = new Promise((resolve) => {
    release = resolve
  })
  let isRefusing = true
  app.models.intercept = async ({ stage, prompt }, response) => {
    if (stage !== 'select' || !prompt.includes('saucer at the bottom') || !isRefusing) return undefined
    await held
    return !!response.writeHead(400).end('{}')
  }
  await app.open('/runs')
  await fromMenu(page, 'first', 'New run from this')
  await expect(estimate(page)).toContainText('It reuses no reply of an earlier run.')
  await page.getByLabel('Name').fill('live')
  await page.getByLabel('Other config keys').fill('{"repeat": 1}')
  await expect(estimate(page)).toContainText('It may reuse the replies of first')
  await page.getByRole('button', { name: 'Start', exact: true }).click()

  const run = card(page, 'live')
  await expect(run).toContainText(
    /Running.*From +first, changing repeat.*8 of 10.*Accuracy so far50.0% 4 of 8Time left\d/,
  )
  await run.getByRole('button', { name: 'Pause' }).click()
  await expect(run).toContainText(/Pausing.*Waiting for 1 call in flight/)
  await run.getByRole('button', { name: 'Stop now' }).click()
  await expect(run).toContainText(/Paused on request.*1 call was sent and never answered/)
  release()
  await run.getByRole('button', { name: 'Resume' }).click()
  await expect(run).toContainText('2 samples failed')
  isRefusing = false
  await run.getByRole('button', { name: 'Retry failed' }).click()
  await expect(run).not.toContainText('failed')
  await expect(run).toContainText(/Done.*Accuracy40.0% 4 of 10/)
})

test('runs start on the grid’s samples, on a saved view, and with another selector @long', async ({ app, page }) => {
  const { datasetId, runId } = await app.seed()
  await saveLocal(app)
  await app.open(`/runs?new=1&dataset=${datasetId}&run=${runId}&verdict=wrong`)
  await expect(estimate(page)).toContainText('6 samples')
  saveView(app.context.db, { name: 'Saucers', filter: { dataset: datasetId, category: ['saucer'] } })
  await page.reload()
  await choose(page, 'Start from', 'first')
  await choose(page, 'Samples', 'View: Saucers')
  await chooseModel(page, 'Selector', 'contrary')
  // The scripted server describes both images alike, so their selector gets one prompt.
  await expect(estimate(page)).toContainText('2 samples, about 1 model call and')
  app.models.calls.length = 0
  await page.getByRole('button', { name: 'Start', exact: true }).click()
  await expect(card(page, 'cups-paper')).toContainText(/Done.*with contrary.*0 of 2/)
  expect(app.models.calls.map(({ stage, model }) => `${stage} ${model}`)).toEqual(['select contrary'])
  expect(findRun(app.context.db, 'cups-paper').settings.selector.price).toBeUndefined()
  await expect(page).toHaveURL(/\/runs$/)
})

test('a prompt goes from what-if to a trial, and on to a full run that follows its server @long', async ({
  app,
  page,
}) => {
  const { runId } = await app.seed()
  app.models.intercept = ({ prompt }) => (prompt.includes('Be contrary') ? 'Answer: 1' : undefined)
  await app.open(`/sample/3?run=${runId}`)
  await page.getByRole('tab', { name: 'What if' }).click()
  await page.getByText('Prompts', { exact: true }).click()
  await page.getByLabel('Template').fill('Be contrary. {primary} {caption} Query: {query}')
  await page.getByRole('button', { name: 'Trial' }).click()
  await page.getByLabel('Control').fill('1')
  await expect(estimate(page)).toContainText('7 samples, about 4 model calls')
  await expect(page.getByRole('dialog')).toContainText('Changed: prompts.select.')
  await expectAccessible(page)
  await page.keyboard.press('Enter')

  const trial = page.getByRole('region', { name: 'Trial: first-trial' })
  await expect(trial).toContainText(/mended 2 and broke \d\. On all 10 samples of first that projects to/)
  await expect(page.getByRole('region', { name: 'A against B' })).toContainText('No difference and no p-value')
  await trial.getByRole('button', { name: 'Full run' }).click()
  await page.getByLabel('Other config keys').fill('{"selector": {"retries": 0}}')
  await expect(estimate(page)).toContainText('10 samples, about 1 model call')
  app.models.close()
  await page.keyboard.press('Tab')
  await page.getByRole('button', { name: 'Start', exact: true }).click()

  const moved = await startModelServer()
  moved.intercept = app.models.intercept
  await page.getByRole('button', { name: 'It has moved' }).click()
  await page.getByLabel(`New address of ${app.models.baseUrl}`).fill(moved.baseUrl)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('region', { name: 'Accuracy', exact: true }))
    .toContainText('on 10 shared samples')
    .finally(moved.close)
  expect(moved.calls).toMatchObject([{ prompt: expect.stringContaining('Be contrary') }])

  await app.open('/runs')
  await page.getByRole('button', { name: 'Prompts' }).click()
  await expect(page.getByRole('region', { name: 'Version 1' })).toContainText(
    /contrary.*first-trialProjected.*first-trial-full40.0%/s,
  )
})

test('runs are renamed, deleted and compared from the keyboard, and Home leads back to them @long', async ({
  app,
  page,
}) => {
  await app.seed()
  await finishRun(app.context, { name: 'told', from: 'first', patches: [{ oracle: 'query' }] })
  await finishRun(app.context, { name: 'spare', from: 'first' })
  await app.open('/')
  await page.setViewportSize({ width: 1920, height: 1080 })
  await expect(page.getByRole('region', { name: 'Latest findings' }).getByRole('article')).toHaveText([
    /^spare/,
    /^first.*Review 6 failures.*Nothing stands out/,
  ])
  await expect(page.getByRole('button', { name: 'Run the demo' })).toBeHidden()
  await expectAccessible(page)
  await page.getByRole('link', { name: 'All runs' }).press('Enter')
  await expect(card(page, 'told')).toContainText('Oracle: query')

  const names = page.getByRole('rowheader').getByRole('link')
  await expect(names).toHaveText(['spare', 'told', 'first'])
  await page.getByRole('button', { name: 'Run', exact: true }).press('Enter')
  await expect(names).toHaveText(['first', 'spare', 'told'])
  await page.getByRole('searchbox').fill('cups TOL')
  await expect(names).toHaveText(['told'])
  await page.getByRole('searchbox').clear()

  app.allowConsoleError(/status of 400/)
  await page.getByRole('button', { name: 'More for spare' }).press('Enter')
  await page.getByRole('menuitem', { name: 'Rename' }).press('Enter')
  await expect(page.getByLabel('Name', { exact: true })).toBeFocused()
  await page.keyboard.type('first\n')
  await expect(page.getByRole('alert')).toContainText('A run named "first" exists')
  await page.keyboard.type(' again\n')
  await expect(card(page, 'first again')).toBeVisible()
  await fromMenu(page, 'first again', 'Delete')
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).press('Enter')
  await expect(card(page, 'first again')).toBeHidden()
  await announcementsEnd(page)
  await expectAccessible(page)

  await page.getByRole('checkbox', { name: 'Compare first' }).press('Space')
  await expect(page.getByRole('button', { name: 'Compare', exact: true })).toBeDisabled()
  await page.getByRole('checkbox', { name: 'Compare told' }).press('Space')
  await page.keyboard.press('c')
  await expect(page).toHaveURL(/\/compare\?runs=1,2$/)
})

test('a run’s row exports it, and starts the experiments that need answers @long', async ({ app, page }) => {
  await app.seed({ images: 1 })
  await saveLocal(app)
  app.context.db.exec("UPDATE runs SET created_at = '2026-01-01T00:00:00.000Z'")
  const fromCard = async (menu, item) => {
    await app.open('/runs')
    await page.getByRole('button', { name: 'Details of first' }).click()
    await card(page, 'first').getByRole('button', { name: menu }).click()
    await page.getByRole('menuitem', { name: item }).click()
  }
  await app.open('/runs')
  expect((await app.save('first.csv', () => fromCard('Export', /^CSV/))).text).toContain('the smaller <b>cup</b>')

  await fromCard('Experiments', /The paper's own models/)
  for (const role of ['Captioner', 'Reasoner and selector']) {
    await choose(page, role, 'local')
    await chooseModel(page, role, 'scripted')
  }
  await expect(page.getByRole('dialog')).toContainText(/not the paper's own models.*first-scripted, on 5 samples/)
  await expectAccessible(page)

  await fromCard('Experiments', /Three repeats/)
  await expect(page.getByRole('dialog')).toContainText('Every temperature is 0')
  await page.getByRole('textbox', { name: 'Temperature' }).fill('0.5')
  await page.keyboard.press('Tab')
  await expect(page.getByRole('dialog')).toContainText('first-repeat-1, first-repeat-2, first-repeat-3, on 5 samples')
  await page.getByRole('button', { name: 'Start and compare' }).click()
  await expect(page).toHaveURL(/compare\?runs=/)
  await expect.poll(() => app.models.calls.some(({ body }) => body.temperature === 0.5)).toBe(true)
})
