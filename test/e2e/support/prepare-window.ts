import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'

const UNAVAILABLE = 3

/** Playwright's global set-up: an Electron binary and, on a Linux without one, a display. */
export default async function prepareWindow() {
  const script = join(import.meta.dirname, '../../../scripts/provide-electron.js')
  const { status, stdout } = spawnSync(process.execPath, [script], { encoding: 'utf8', stdio: ['ignore', 'pipe', 2] })
  if (status === UNAVAILABLE && !process.env.GROUNDSCOPE_REQUIRE_ELECTRON) {
    console.warn('Skipping the tests of the window: Electron cannot be downloaded, and conda-forge is no way here.')
    return undefined
  }
  if (status !== 0) throw new Error('Electron could not be provided.')
  process.env.GROUNDSCOPE_TEST_ELECTRON = stdout.trim()
  if (process.platform !== 'linux' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY) return undefined

  const screen = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'])
  await once(screen, 'spawn').catch(() => Promise.reject(new Error('The window needs a display, or Xvfb on PATH.')))
  process.env.DISPLAY = `:${String(await once(screen.stdout, 'data')).trim()}`
  return () => void screen.kill()
}
