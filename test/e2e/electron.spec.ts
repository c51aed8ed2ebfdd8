import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { _electron as electron, expect, test } from '@playwright/test'
import { openWorkspace } from '../../src/engine/open-workspace.ts'
import { seedCups } from '../support/seed.ts'

const root = join(import.meta.dirname, '../..')

function obstacle() {
  if (!existsSync(join(root, 'node_modules/electron/path.txt')))
    return 'its binary is not installed ("npx install-electron" gets it)'
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return 'there is no display (try xvfb-run)'
  return undefined
}

test('the window is sandboxed, shows a dataset and stays on its own pages', async () => {
  const reason = !process.env.GROUNDSCOPE_REQUIRE_ELECTRON && obstacle()
  if (reason) console.log(`Skipping the Electron test: ${reason}.`)
  test.skip(Boolean(reason), `Electron cannot start: ${reason}`)

  const workspace = mkdtempSync(join(tmpdir(), 'groundscope-'))
  const context = openWorkspace({ workspace })
  const datasetId = await seedCups(context)
  await context.close()
  const app = await electron.launch({
    args: [root],
    env: { ...process.env, GROUNDSCOPE_WORKSPACE: workspace, GROUNDSCOPE_NODE: process.execPath },
  })
  try {
    const page = await app.firstWindow()
    await page.waitForURL('groundscope://app/')
    await page.goto(`groundscope://app/browse?dataset=${datasetId}`)
    await expect(page.getByText('left cup').first()).toBeVisible()
    expect(await page.evaluate(async () => (await fetch('/images/1')).headers.get('content-type'))).toBe('image/jpeg')

    const preferences = await app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
    )
    expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false })
    expect(await page.evaluate(() => [typeof require, typeof window.groundscope.choosePath])).toEqual([
      'undefined',
      'function',
    ])

    expect(await page.evaluate(() => window.open('https://outside.invalid/'))).toBeNull()
    const [prevented] = await Promise.all([
      app.evaluate(
        ({ BrowserWindow }) =>
          new Promise((resolve) =>
            BrowserWindow.getAllWindows()[0].webContents.once('will-navigate', (event) =>
              resolve(event.defaultPrevented),
            ),
          ),
      ),
      page.evaluate(() => void setTimeout(() => location.assign('https://outside.invalid/'), 500)),
    ])
    expect(prevented).toBe(true)
  } finally {
    await app.close()
    rmSync(workspace, { recursive: true, force: true, maxRetries: 5 })
  }
})
