import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { importDataset } from '../../src/engine/datasets/import-dataset.ts'
import { importPredictions } from '../../src/engine/datasets/predictions/import-predictions.ts'
import { MODELS, served, writeBlocks } from '../probes/blocks.ts'
import { startAgent } from '../support/agent-server.ts'
import { finishRun } from '../support/seed.ts'
import { expect, expectAccessible, test } from './support/app.ts'

async function seedBlocks({ workspace, context }) {
  const folder = join(workspace, 'blocks')
  await writeBlocks(folder, 10)
  await importDataset(context.db, { name: 'blocks', paths: [folder] }, () => {})
  return folder
}

test('a run is probed from Analyse, through a pause and a reload, and each figure opens its samples', async ({
  app,
  page,
}) => {
  await seedBlocks(app)
  const server = await startAgent(served(MODELS.deaf))
  await finishRun(app.context, {
    name: 'deaf',
    dataset: 'blocks',
    patches: [{ agent: { ...server.agent, keepBox: true } }],
  })
  const gate = Promise.withResolvers()
  server.answer = (task) => gate.promise.then(() => served(MODELS.deaf)(task))

  await app.open('/analyse/1')
  await page.getByRole('button', { name: 'Probe…' }).click()
  await expect(page.getByRole('dialog').getByRole('status')).toContainText('8 probes on all 40 samples')
  await page.getByRole('button', { name: 'Start' }).dblclick()
  await expect(page).toHaveURL(/\/probes\?runs=1/)
  await page.reload()
  await page.getByRole('button', { name: 'Pause' }).click()
  await expect.poll(() => app.context.db.prepare('SELECT max(pause_requested) FROM runs').pluck().get()).toBe(1)
  gate.resolve()
  await page.getByRole('button', { name: 'Resume' }).click()
  await expect(page.getByText('8 probes.', { exact: true })).toBeVisible()

  const noWords = page.getByRole('rowgroup', { name: 'No words' })
  await expect(noWords).toContainText('same box for 100% of samples, so it hardly reads the expression')
  await expectAccessible(page)
  await noWords.getByRole('link', { name: '100.0%' }).click()
  const pair = page.getByRole('list', { name: 'Samples' }).getByRole('listitem').first()
  await expect(pair).toContainText(/left block.*the object.*Same answer/)
  await pair.getByRole('link').last().click()
  await page.getByRole('link', { name: 'Unchanged' }).click()
  await expect(page.getByRole('heading', { name: 'left block', level: 1 })).toBeVisible()

  await app.open('/analyse/1')
  await expect(page.getByRole('list', { name: 'Findings' }).getByRole('listitem').first()).toContainText('hardly reads')
  await app.open('/runs')
  await expect(page.getByRole('rowgroup', { name: /deaf/ })).toHaveCount(1)
  server.close()
})

test("an imported run's probes go out as a folder, and come back as a log of its own layout @long", async ({
  app,
  page,
}) => {
  const folder = await seedBlocks(app)
  await importPredictions(
    app.context.db,
    { dataset: 'blocks', name: 'theirs', path: join(folder, 'samples.jsonl') },
    () => {},
  )
  app.allowConsoleError(/status of 400/)
  const out = join(app.workspace, 'out')
  await app.open('/analyse/1')
  await page.getByRole('link', { name: 'Probes' }).click()
  await page.getByRole('button', { name: 'Export…' }).click()
  await page.getByRole('combobox', { name: 'Folder' }).fill(out)
  await page.keyboard.press('Tab')
  await page.getByRole('dialog').getByRole('button', { name: 'Export' }).click()
  await expect(page.getByText('Wrote 320 samples')).toBeVisible()

  const rows = readFileSync(join(out, 'samples.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const log = await Promise.all(
    rows.map(async ({ id, image, expression }) => ({
      item: { question_id: id },
      output: { predicted_box: (await MODELS.sound(join(out, image), expression)).bbox_xyxy },
    })),
  )
  const write = (name, records) => {
    writeFileSync(join(app.workspace, name), records.map((row) => JSON.stringify(row)).join('\n'))
    return join(app.workspace, name)
  }
  await page.getByRole('button', { name: 'Import answers…' }).click()
  const field = page.getByRole('combobox', { name: 'Prediction file' })
  const name = (path) => field.fill(path).then(() => page.keyboard.press('Tab'))
  await name(write('other.jsonl', [{ id: 'mirror:5:0-0', bbox_xyxy: [1, 2, 3, 4] }]))
  await expect(page.getByRole('alert')).toContainText('answers the probe mirror with seed 5')
  await name(write('log.jsonl', log))
  await expect(page.getByRole('dialog')).toContainText('It answers mirror (40)')
  await page.getByRole('dialog').getByRole('button', { name: 'Import', exact: true }).click()
  await expect(page.getByRole('rowgroup', { name: 'Mirror' })).toContainText('same box for 100% of samples')
})
