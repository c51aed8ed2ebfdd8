import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { cudaSource } from '../../src/engine/models/weights/cuda.ts'
import { startNugetFeed } from '../setup/nuget-feed.ts'
import { startStallingHub } from '../setup/stalling-hub.ts'
import { expect, expectAccessible, test } from './support/app.ts'

const KEY = 'sk-test-0123456789abcdef'

async function choose(page, label, option) {
  await page.getByRole('button', { name: new RegExp(`${label}$`) }).click()
  await page.getByRole('option', { name: option }).click()
}

test('a server is added from a preset, tested, edited and removed, and its typed key dies with the process', async ({
  app,
  page,
}) => {
  const replies = []
  await app.open('/settings')
  page.on('response', (response) => response.url().includes('/rpc/') && replies.push(response.text().catch(() => '')))
  await page.getByRole('button', { name: 'Add a server' }).click()
  await choose(page, 'Preset', 'DeepSeek')
  await expect(page.getByLabel('Address')).toHaveValue('https://api.deepseek.com')
  await expect(page.getByLabel('Variable')).toHaveValue('DEEPSEEK_API_KEY')
  await page.getByLabel('Address').fill(app.models.baseUrl)
  await expect(page.getByLabel('Variable')).toHaveValue('')
  await choose(page, 'Key', 'Typed here')
  await expect(page.getByText('held in memory until Groundscope exits')).toBeVisible()
  await page.getByLabel('API key').fill(KEY)
  await page.getByRole('button', { name: 'Add a price' }).click()
  await page.getByRole('combobox', { name: 'Model' }).fill('scripted')
  await page.getByLabel('In', { exact: true }).fill('0.27')
  await page.getByLabel('Out', { exact: true }).fill('1.1')
  await expectAccessible(page)
  await page.keyboard.press('Enter')

  let row = page.getByRole('listitem', { name: 'DeepSeek' })
  await expect(row).toContainText('2 models · 8 calls at once · 1 price')
  app.models.intercept = ({ stage }) => (stage === 'models' ? undefined : '<b>ready</b>')
  await row.getByRole('combobox').fill('scr')
  await page.getByRole('option', { name: 'scripted' }).click()
  await row.getByRole('button', { name: 'Test connection' }).click()
  await expect(row.getByRole('status')).toContainText(/scripted answered in .* “<b>ready<\/b>”/)
  expect(app.models.calls.at(-1).headers.authorization).toBe(`Bearer ${KEY}`)
  await expectAccessible(page)

  await row.getByRole('button', { name: 'Edit DeepSeek' }).click()
  await expect(page.getByLabel('Out', { exact: true })).toHaveValue('1.1')
  await expect(page.getByLabel('API key')).toHaveAttribute('placeholder', /keep the saved key/)
  await page.getByLabel('Address').fill(`${app.models.baseUrl}/elsewhere`)
  await expect(page.getByLabel('API key')).toHaveAttribute('required')
  await page.keyboard.press('Escape')
  expect((await Promise.all(replies)).join()).not.toContain(KEY)

  await app.kill()
  await app.open('/settings')
  row = page.getByRole('listitem', { name: 'DeepSeek' })
  await expect(row).toContainText('Enter it again')
  await row.getByRole('button', { name: 'Remove DeepSeek' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click()
  await expect(page.getByText('None yet.')).toBeVisible()
})

test('weights download into a chosen folder with progress and cancel, and the device in use shows', async ({
  app,
  page,
}) => {
  const hub = await startStallingHub()
  try {
    const folder = join(app.workspace, 'weights')
    mkdirSync(folder)
    app.env = { HF_ENDPOINT: hub.url, GROUNDSCOPE_MODELS: '' }
    await app.open('/settings')
    await page.getByRole('button', { name: 'Change folder' }).click()
    await page.getByRole('combobox', { name: 'Folder' }).fill(folder.slice(0, -3))
    await page.getByRole('option', { name: 'weights' }).click()
    await page.keyboard.press('Tab')
    await page.getByRole('button', { name: 'Use this folder' }).click()
    await expect(page.getByText(`Weights are in ${folder}`)).toBeVisible()

    const row = page.getByRole('listitem', { name: 'OWL-ViT B/32' })
    await expect(row).toContainText(/615 MB · Apache-2.0.*has seen COCO.*real weights/)
    await row.getByRole('button', { name: 'Download' }).click()
    await expect(row.getByRole('progressbar', { name: 'Downloading' })).toContainText('3 MB of 615 MB')
    await row.getByRole('button', { name: 'Cancel' }).click()
    await expect(row).toContainText('Partly downloaded')
    hub.status = 403
    await row.getByRole('button', { name: 'Continue' }).click()
    await expect(row.getByRole('alert')).toContainText('the server answered 403')

    await choose(page, 'Device to try', 'CPU')
    await expect(page.getByText('In use: CPU')).toBeVisible()
    await expectAccessible(page)
    app.allowConsoleError(/status of 400/)
    await choose(page, 'Device to try', process.platform === 'win32' ? 'Core ML' : 'DirectML')
    await expect(page.getByRole('region', { name: 'Device' }).getByRole('alert')).toContainText('cannot run here')
  } finally {
    hub.close()
  }
})

test('the CUDA provider is installed by a button @long', async ({ app, page }) => {
  test.skip(!cudaSource(), 'ONNX Runtime has no CUDA provider for this platform')
  const feed = await startNugetFeed()
  try {
    app.env = { ...feed.env, GROUNDSCOPE_MODELS: join(app.workspace, 'weights') }
    await app.open('/settings')
    const device = page.getByRole('region', { name: 'Device' })
    await expect(device).toContainText('CUDA provider is not installed')
    await device.getByRole('button', { name: 'Install the CUDA provider' }).click()
    await expect(device).toContainText(/libonnxruntime_providers_cuda.so does not load.*Provider installed/)
  } finally {
    feed.close()
  }
})

test('a first demo shows its download, and says so when that fails', async ({ app, page }) => {
  const hub = await startStallingHub()
  try {
    hub.status = 403
    app.env = { HF_ENDPOINT: hub.url, GROUNDSCOPE_MODELS: join(app.workspace, 'weights') }
    await app.open('/')
    await expect(page.getByText('it downloads 2.6 GB of weights once')).toBeVisible()
    await expectAccessible(page)
    await page.getByRole('button', { name: 'Run the demo' }).click()
    await expect(page.getByText('the server answered 403')).toBeVisible()
    hub.status = undefined
    await page.getByRole('button', { name: 'Try again' }).click()
    await expect(page.getByRole('progressbar', { name: 'Downloading owlvit' })).toContainText('of 615 MB')
    await page.getByRole('link', { name: 'Runs', exact: true }).click()
    await expect(page.getByRole('rowgroup', { name: 'demo-paper' })).toContainText('Waiting')
  } finally {
    hub.close()
  }
})

test('one click runs both methods on real weights and ends on their comparison, with a failure to tag', {
  tag: ['@window', '@window-only'],
}, async ({ app, page }) => {
  test.setTimeout(1_800_000)
  await app.open('/')
  await page.getByRole('button', { name: 'Run the demo' }).click()
  await expect(page.getByRole('progressbar', { name: "Paper's method" })).toContainText('0 of 8')
  await expect(page).toHaveURL(/\/compare\?runs=1,2/, { timeout: 1_700_000 })
  await page.getByRole('list', { name: 'Samples' }).getByRole('link').first().click()
  await expect(page.getByRole('button', { name: /Tag the run$/ })).toBeVisible()
  await page.keyboard.press('1')
  const tagged = 'SELECT correct FROM taggings JOIN results USING (run_id, sample_id)'
  await expect.poll(() => app.context.db.prepare(tagged).pluck().all()).toEqual([0])
  expect(app.context.db.prepare('SELECT name, finished, errors FROM runs ORDER BY id').all()).toEqual([
    { name: 'demo-evidence', finished: 8, errors: 0 },
    { name: 'demo-paper', finished: 8, errors: 0 },
  ])
})
