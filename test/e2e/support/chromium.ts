import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

const onPath = ['chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync)

/** Launches GROUNDSCOPE_CHROMIUM, else the Chromium on PATH, else the one from `playwright install chromium`. */
export const launchOptions = {
  executablePath: process.env.GROUNDSCOPE_CHROMIUM || onPath,
  args: [
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ],
}
