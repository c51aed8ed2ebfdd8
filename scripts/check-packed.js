// Packs the app, moves it out of the checkout, and runs the demo in its window with no Node on PATH.
import assert from 'node:assert/strict'
import { globSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { _electron } from '@playwright/test'
import { build } from 'electron-builder'
import prepareWindow from '../test/e2e/support/prepare-window.ts'

const PROGRAM = {
  linux: 'linux*/groundscope',
  darwin: 'mac*/Groundscope.app/Contents/MacOS/Groundscope',
  win32: 'win*/Groundscope.exe',
}

process.env.GROUNDSCOPE_REQUIRE_ELECTRON = '1'
const closeDisplay = await prepareWindow()
const scratch = mkdtempSync(join(tmpdir(), 'groundscope-packed-'))
try {
  // On Linux the runtime may be the one from conda-forge, which the packager cannot download.
  const electronDist = dirname(process.env.GROUNDSCOPE_TEST_ELECTRON)
  const runtime = process.platform === 'linux' && {
    electronDist,
    electronVersion: readFileSync(join(electronDist, 'version'), 'utf8').trim(),
  }
  // Playwright drives the app through the inspector, which an installer turns off.
  const electronFuses = { enableNodeCliInspectArguments: true }
  await build({ dir: true, config: { ...runtime, electronFuses, directories: { output: join(scratch, 'dist') } } })

  const app = await _electron.launch({
    executablePath: globSync(join(scratch, 'dist', PROGRAM[process.platform]))[0],
    args: [`--user-data-dir=${join(scratch, 'settings')}`, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
    cwd: scratch,
    // With its fuse off, Electron does not become a plain Node.
    env: {
      ...process.env,
      ELECTRON_RUN_AS_NODE: '1',
      PATH: scratch,
      GROUNDSCOPE_WORKSPACE: join(scratch, 'workspace'),
    },
  })
  try {
    const page = await app.firstWindow()
    await page.getByRole('button', { name: 'Run the demo' }).click()
    await page.waitForURL(/\/compare/, { timeout: 1_800_000 })
    const runs = await page.evaluate(
      async () => (await (await fetch('/rpc/runs/list', { method: 'POST' })).json()).json,
    )
    assert.deepEqual(runs.map(({ method, finished, errors }) => [method, finished, errors]).sort(), [
      ['evidence', 8, 0],
      ['paper', 8, 0],
    ])
    const [isPackaged, node] = await app.evaluate(({ app }) => [app.isPackaged, process.env.GROUNDSCOPE_NODE])
    assert.ok(isPackaged && node.includes('groundscope-packed-'), node)
  } finally {
    await app.close()
  }
  console.log('The packed app ran the demo.')
} finally {
  closeDisplay?.()
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
}
