import { once } from 'node:events'
import { join } from 'node:path'
import { _electron } from '@playwright/test'
import { launchOptions } from './chromium.ts'

const root = join(import.meta.dirname, '../../..')

/** How to start the built app, with its own settings in `userData`. */
export function windowCommand(userData, env = {}, operands = []) {
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  return {
    executablePath: process.env.GROUNDSCOPE_TEST_ELECTRON,
    args: [
      root,
      `--user-data-dir=${userData}`,
      '--password-store=basic',
      ...launchOptions.args,
      ...asRoot,
      ...operands,
    ],
    env: { ...process.env, GROUNDSCOPE_NODE: process.execPath, ...env },
  }
}

/** Stands in for the person at the system's dialogs, and notes in `shown` what the system was asked to show. */
function watchSystem({ dialog, Notification, BrowserWindow, powerSaveBlocker }) {
  const shown = { dialogs: [], notices: [], progress: [], blockers: [] }
  const answers = []
  Object.assign(globalThis, { shown, answers })
  const answering = (reply) => async (_window, options) => {
    shown.dialogs.push(options)
    return reply(answers.shift(), options)
  }
  dialog.showOpenDialog = answering((path) => ({ canceled: !path, filePaths: path ? [path] : [] }))
  dialog.showSaveDialog = answering((path) => ({ canceled: !path, filePath: path ?? '' }))
  dialog.showMessageBox = answering((button, { buttons = [] }) => ({ response: buttons.indexOf(button) }))
  Notification.prototype.show = function () {
    shown.notices.push([this.title, this.body])
  }
  const [{ setProgressBar }, { start }] = [BrowserWindow.prototype, powerSaveBlocker]
  BrowserWindow.prototype.setProgressBar = function (progress) {
    shown.progress.push(progress)
    setProgressBar.call(this, progress)
  }
  powerSaveBlocker.start = (kind) => {
    shown.blockers.push(start.call(powerSaveBlocker, kind))
    return shown.blockers.at(-1)
  }
}

/** Starts the app in its window. It answers to the same calls as `startServe`'s result. */
export async function startWindow(command) {
  const electron = await _electron.launch(command)
  const child = electron.process()
  const exited = once(child, 'exit')
  const page = await electron.firstWindow()
  await page.getByRole('navigation', { name: 'Main' }).waitFor()
  await electron.evaluate(watchSystem)
  const pid = await electron.evaluate(() => process.pid)
  return {
    electron,
    page,
    pid,
    exited,
    address: (path) => `groundscope://app${path}`,
    /** For the next dialogs: a path, a button's label, or null to cancel. */
    answer: (...next) => electron.evaluate((_electron, next) => void globalThis.answers.push(...next), next),
    shown: () => electron.evaluate(() => globalThis.shown),
    /** Clicks the menu item with this label. */
    menu: (label) =>
      electron.evaluate(({ Menu }, label) => {
        const all = ({ items }) => items.flatMap((item) => [item, ...(item.submenu ? all(item.submenu) : [])])
        all(Menu.getApplicationMenu())
          .find((item) => item.label === label)
          .click()
      }, label),
    async stop(signal = 'SIGTERM') {
      if (child.exitCode === null && child.signalCode === null) process.kill(pid, signal)
      await exited
    },
  }
}

/** A page that stays the same object while windows come and go. Set `current` to each new one. */
export function followingPage() {
  const holder = { current: undefined }
  const page = new Proxy(holder, {
    get(_holder, name) {
      const value = holder.current?.[name]
      return typeof value === 'function' && name !== 'constructor' ? value.bind(holder.current) : value
    },
  })
  return { holder, page }
}
