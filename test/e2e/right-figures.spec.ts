import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { installedPath } from '../../src/engine/installation.ts'
import { findRun } from '../../src/engine/store/runs.ts'
import { startAgent } from '../support/agent-server.ts'
import { CUP_EXPRESSIONS, finishRun, seedCups } from '../support/seed.ts'
import { expect, expectAccessible, test } from './support/app.ts'
import { card, choose, estimate, fromMenu } from './support/runs.ts'

const start = (page) => page.getByRole('button', { name: 'Start', exact: true }).click()
const truthOf = (query) => new Map(CUP_EXPRESSIONS).get(query)
const inThousandths = (box) => box.map((edge, axis) => (edge * 1000) / (axis % 2 ? 400 : 600))

async function servePython(code, port) {
  const env = { ...process.env, PYTHONPATH: installedPath('python'), PYTHONDONTWRITEBYTECODE: '1' }
  const python = process.platform === 'win32' ? 'python' : 'python3'
  const child = spawn(python, ['-c', code.replace('port=8100', `port=${port}`)], { env })
  const url = /http\S+/.exec(await once(child.stdout, 'data'))[0]
  return { url, stop: () => child.kill() && once(child, 'exit') }
}

test("the docs' agent is improved and run again, and the comparison shows the gain @window-only", async ({
  app,
  page,
}) => {
  await seedCups(app.context, { images: 10 })
  const [, code] = /```python\n(.*?)```/s.exec(readFileSync(installedPath('docs', 'own-model.md'), 'utf8'))
  let agent = await servePython(code, 0)
  try {
    await app.open('/runs?new=1')
    await choose(page, 'Method', 'Your own agent')
    await page.getByLabel("Agent's address").fill(agent.url)
    await expect(estimate(page)).toContainText('about 50 model calls')
    await start(page)
    await expect(card(page, 'cups-agent')).toContainText(/Done.*30 of 50/)

    await agent.stop()
    agent = await servePython(
      code.replace('"right" in task.query', '"right" in task.query or "small" in task.query'),
      new URL(agent.url).port,
    )
    await fromMenu(page, 'cups-agent', 'New run from this')
    await expect(estimate(page)).toContainText(/about 50 model calls.*It reuses no reply of an earlier run/)
    await start(page)
    await expect(card(page, 'cups-agent-2')).toContainText(/Done.*40 of 50/)
    await card(page, 'cups-agent-2').getByTitle('Compare with cups-agent').click()
    await expect(
      page.getByText('cups-agent-2 is 20.0 points ahead of cups-agent, which is more than noise'),
    ).toBeVisible()
  } finally {
    await agent.stop()
  }
})

test('answers in another convention stop a run and an import, until one of the two is chosen', async ({
  app,
  page,
}) => {
  await seedCups(app.context, { images: 3 })
  const server = await startAgent(({ query }) => ({ bbox_xyxy: inThousandths(truthOf(query)) }))
  await finishRun(app.context, { name: 'mine', patches: [{ agent: server.agent }] })
  await app.open('/runs')
  const choice = page.getByRole('region', { name: 'The two conventions' })
  await expect(choice.getByRole('img').first()).toBeVisible()
  await expectAccessible(page)
  await choice.getByRole('button', { name: 'Read as x1, y1, x2, y2 in 0-1000' }).dblclick()
  await expect(card(page, 'mine')).toContainText(/Done.*100.0% 15 of 15.*Spent15 calls/)
  server.close()
  expect(server.requests).toHaveLength(15)

  const path = join(app.workspace, 'theirs.jsonl')
  const rows = CUP_EXPRESSIONS.map(([, box], index) =>
    JSON.stringify({ id: `0/${index}`, bbox_xyxy: inThousandths(box) }),
  )
  writeFileSync(path, rows.join('\n'))
  await app.open('/datasets')
  await page.getByRole('button', { name: 'Import predictions' }).click()
  await page.getByRole('combobox', { name: 'Prediction file' }).fill(path)
  await page.keyboard.press('Tab')
  await page.getByRole('dialog').getByRole('button', { name: 'Import', exact: true }).click()
  await choice.getByRole('button', { name: 'Keep x1, y1, x2, y2 in pixels' }).click()
  await expect(page.getByText('Imported the run theirs on cups: 5 results, 0 correct')).toBeVisible()
})

test('a form takes a number as it was meant, or refuses it; and a finished run follows its server @long', async ({
  app,
  page,
}) => {
  await seedCups(app.context)
  const role = { price: { input: 1, output: 1 } }
  await finishRun(app.context, { name: 'first', patches: [app.models.config, { captioner: role, reasoner: role }] })
  await app.open('/runs')
  await fromMenu(page, 'first', 'New run from this')
  await expect(estimate(page)).toContainText('10 samples')
  for (const [label, typed, fault] of [
    ['Random subset', '0', 'Enter 1 or more'],
    ['Random subset', '1.5', 'Enter a whole number'],
    ['Cost cap', '0', 'Enter more than 0'],
  ]) {
    await page.getByLabel(label).fill('')
    await page.getByLabel(label).pressSequentially(typed)
    await page.keyboard.press('Enter')
    await expect(page.getByText(fault)).toBeVisible()
    await page.getByLabel(label).fill('')
  }
  await page.getByLabel('Name').fill('second')
  await page.getByLabel('Cost cap').pressSequentially('1,5')
  await expect(estimate(page)).toContainText('10 samples')
  await start(page)
  await expect(card(page, 'second')).toContainText('Done')
  expect(findRun(app.context.db, 2)).toMatchObject({ name: 'second', total: 10, settings: { limits: { cost: 1.5 } } })

  await fromMenu(page, 'second', 'A server has moved')
  await page.getByLabel(`New address of ${app.models.baseUrl}`).fill('http://127.0.0.1:9/v1')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect.poll(() => findRun(app.context.db, 2).settings.captioner.baseUrl).toBe('http://127.0.0.1:9/v1')
  await expect(card(page, 'second')).toContainText('Done')
})
