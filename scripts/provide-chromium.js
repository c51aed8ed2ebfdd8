// Runs before the browser tests, so that "npm test" is all that a fresh machine needs.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { chromium } from '@playwright/test'

const succeeds = (command) => spawnSync(command, { shell: true, stdio: 'inherit' }).status === 0
const isOnPath = (name) => spawnSync(name, ['--version']).status === 0

const isPresent =
  process.env.GROUNDSCOPE_CHROMIUM ||
  ['chromium', 'chromium-browser', 'google-chrome'].some(isOnPath) ||
  existsSync(chromium.executablePath())

const installsWithApt = (name) =>
  process.getuid?.() === 0 && isOnPath('apt-get') && succeeds(`apt-get update -qq && apt-get install -y -qq ${name}`)

const needsDisplay = process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY
if (needsDisplay && spawnSync('Xvfb', ['-help']).error) {
  console.log('The tests of the window need a display; installing Xvfb.')
  installsWithApt('xvfb libgtk-3-0')
}

if (!isPresent) {
  console.log('The browser tests need Chromium; installing it.')
  if (!installsWithApt('chromium') && !succeeds('playwright install chromium')) {
    console.error('Chromium could not be installed. Install it yourself, or name one in GROUNDSCOPE_CHROMIUM.')
    process.exit(1)
  }
}
