import { execFile, execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { promisify } from 'node:util'
import { saveServer } from '../../src/engine/models/servers/saved-servers.ts'
import { findRun } from '../../src/engine/store/runs.ts'
import { seedCups, writeCups } from '../support/seed.ts'
import { expect, test } from './support/app.ts'

const call = (page, route, json) =>
  page.evaluate(
    async ([route, json]) => {
      const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ json }) }
      return (await (await fetch(`/rpc/${route}`, init)).json()).json
    },
    [route, json],
  )

/** As the system drops them: with their paths. */
async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page.mainFrame())
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', {
      type,
      x: 600,
      y: 30,
      data: { items: [], files, dragOperationsMask: 1 },
    })
}

const heading = (page) => page.getByRole('heading', { level: 1 })
const inWindow = ({ running }, work, input) =>
  running.electron.browserWindow(running.page).then((window) => window.evaluate(work, input))

test.describe('the desktop app', { tag: '@window-only' }, () => {
  test.use({ viewport: null })

  test('is sandboxed, stays on its own pages, and leaves no worker when it is killed', async ({ app, page }) => {
    await app.open(`/browse?dataset=${await seedCups(app.context)}`)
    await expect(page.getByText('left cup').first()).toBeVisible()
    expect(await page.evaluate(async () => (await fetch('/images/1')).headers.get('content-type'))).toBe('image/jpeg')
    expect(await inWindow(app, ({ webContents }) => webContents.getLastWebPreferences())).toMatchObject({
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
    })
    const outside = app.models.baseUrl
    expect(await page.evaluate((url) => [typeof require, window.open(url)], outside)).toEqual(['undefined', null])
    const [prevented] = await Promise.all([
      inWindow(
        app,
        ({ webContents }) =>
          new Promise((resolve) => webContents.once('will-navigate', (event) => resolve(event.defaultPrevented))),
      ),
      page.evaluate((url) => void setTimeout(() => location.assign(url), 500), outside),
    ])
    expect([prevented, app.models.calls]).toEqual([true, []])

    if (process.platform === 'win32') return
    const living = () =>
      execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' }).trim().split('\n')
    const workers = () =>
      living()
        .filter((line) => line.includes('--max-semi-space-size'))
        .map((line) => line.trim().split(/ +/))
    const own = workers()
      .filter(([, parent]) => Number(parent) === app.running.pid)
      .map(([pid]) => pid)
    expect(own.length).toBeGreaterThan(1)
    await app.kill()
    await expect.poll(() => workers().filter(([pid]) => own.includes(pid))).toEqual([])
  })

  test('opens what is dropped, chosen, or given to a second start', async ({ app, page }) => {
    const { datasetId, runId } = await app.seed({ images: 1 })
    const labels = await writeCups(join(app.workspace, '100% & more'), { images: 2 })
    await app.open(`/browse?dataset=${datasetId}&run=${runId}`)
    const share = async () => {
      await page.getByRole('button', { name: 'Export' }).click()
      await page.getByRole('menuitem', { name: 'Shared run', exact: true }).click()
    }
    await app.running.answer(null, join(app.workspace, 'nowhere', 'a.groundscope'))
    await share()
    await share()
    await expect(page.getByText(/^Cannot save .*nowhere.*no such file/)).toBeVisible()
    await expect(page.getByText('Exported')).toBeHidden()
    const shared = await app.save('first.groundscope', share)

    await drop(page, labels)
    await expect(page.getByRole('dialog', { name: 'Import a dataset' })).toContainText('10 samples')
    await drop(page, shared.path)
    await expect(page.getByRole('combobox', { name: 'Shared file' })).toHaveValue(shared.path)
    await app.running.answer(app.workspace)
    await page.getByRole('button', { name: 'Browse…' }).last().click()
    await expect(page.getByRole('combobox', { name: 'Image folder' })).toHaveValue(app.workspace)
    await page.getByRole('button', { name: 'Import', exact: true }).click()
    await expect(page.getByText('Imported the run first-2')).toBeVisible()
    await expect(page.getByRole('dialog')).toBeHidden()

    const image = (index) => join(labels, '..', `cups-${index}.png`)
    await drop(page, image(0))
    await expect(heading(page)).toHaveText('cups-0.png')
    const { executablePath, args, env } = app.command([image(1)])
    await promisify(execFile)(executablePath, args, { env })
    await expect(heading(page)).toHaveText('cups-1.png')
    await app.running.answer(image(0))
    await app.running.menu('Open an image, dataset or shared run…')
    await expect(heading(page)).toHaveText('cups-0.png')
    await app.running.menu('Keyboard shortcuts')
    await expect(page.getByRole('dialog')).toContainText('List the keys')
    expect((await app.running.shown()).dialogs.at(-1).defaultPath).toBe(join(app.workspace, '..'))
  })

  test('moves between workspaces, and comes back to its last one, size and place', async ({ app, page }) => {
    await seedCups(app.context, { images: 1 })
    const other = join(app.workspace, 'other')
    mkdirSync(other)
    writeFileSync(join(other, 'thesis.tex'), '')
    await app.open('/datasets')
    const workspace = () => call(page, 'system/info').then((info) => info.workspace, String)
    await app.running.answer(other, 'Cancel', other, 'Make it one')
    await app.running.menu('Open workspace…')
    await expect.poll(async () => (await app.running.shown()).dialogs.length).toBe(2)
    expect(existsSync(join(other, 'groundscope.sqlite'))).toBe(false)
    await app.running.menu('Open workspace…')
    await expect(page.getByRole('button', { name: 'Run the demo' })).toBeVisible()
    expect([await workspace(), await call(page, 'datasets/list')]).toEqual([other, []])

    const bounds = { x: 0, y: 50, width: 1030, height: 650 }
    await inWindow(app, (window, bounds) => window.setBounds(bounds), bounds)
    await expect.poll(() => page.evaluate(() => outerWidth)).toBe(bounds.width)
    await app.running.electron.close()
    await app.kill()
    app.env = { GROUNDSCOPE_WORKSPACE: '' }
    await app.open('/')
    expect([await workspace(), await inWindow(app, (window) => window.getBounds())]).toEqual([other, bounds])
    await app.running.menu(app.workspace)
    await expect.poll(workspace).toBe(app.workspace)
    await expect.poll(() => inWindow(app, (window) => window.getTitle())).toContain(basename(app.workspace))
  })

  test('shows a run on the taskbar, stays awake, asks before quitting and tells of its end', async ({ app, page }) => {
    await seedCups(app.context, { images: 1 })
    await app.open('/runs')
    const { shown, answer, electron, exited } = app.running
    const isAwake = () =>
      electron.evaluate(({ powerSaveBlocker }) =>
        globalThis.shown.blockers.some((id) => powerSaveBlocker.isStarted(id)),
      )
    const close = () => inWindow(app, (window) => window.close())
    let release
    const startHeld = (name, repeat) => {
      const held = new Promise((resolve) => {
        release = resolve
      })
      app.models.intercept = ({ stage, prompt }) =>
        stage === 'select' && /Query: saucer/.test(prompt) ? held : undefined
      return call(page, 'runs/start', { name, dataset: 'cups', patches: [app.models.config, { repeat }] })
    }

    await startHeld('first', 0)
    await expect.poll(async () => (await shown()).progress.at(-1)).toBe(0.8)
    expect(await isAwake()).toBe(true)
    await answer('Keep running')
    await close()
    await expect.poll(async () => (await shown()).dialogs).toMatchObject([{ message: 'first is still running' }])
    release()
    await expect.poll(async () => (await shown()).notices).toEqual([['first is done', '5 samples, 40.0% correct']])
    expect([(await shown()).progress.at(-1), await isAwake()]).toEqual([-1, false])

    const { runId } = await startHeld('second', 1)
    await expect.poll(async () => (await shown()).progress.at(-1)).toBe(0.8)
    await answer('Pause and quit')
    await close()
    await expect(page.getByText('Waiting for 1 call in flight')).toBeVisible()
    release()
    await exited
    expect(findRun(app.context.db, runId)).toMatchObject({ finished: 5, unanswered: 0, inFlight: 0 })
  })

  test("goes on while the keychain is locked, and says why a key's variable may be missing", async ({ app, page }) => {
    const draft = { name: 'local', baseUrl: app.models.baseUrl, concurrency: 1, prices: [] }
    const unset = { source: 'environment', variable: 'UNSET_KEY' }
    await saveServer(app.context, { ...draft, name: 'other', baseUrl: `${draft.baseUrl}/other`, key: unset })
    app.flags = ['--password-store=gnome-libsecret']
    await app.open('/')
    const { electron } = app.running
    // The calls of Electron 42 and later, answered once the test unlocks them.
    await electron.evaluate(({ safeStorage }) => {
      globalThis.lock = Promise.withResolvers()
      safeStorage.isAsyncEncryptionAvailable = () => globalThis.lock.promise
      safeStorage.encryptStringAsync = async (text) => Buffer.from(text).reverse()
      safeStorage.decryptStringAsync = async (bytes) => ({ result: bytes.reverse().toString() })
    })
    const saving = call(page, 'servers/save', { ...draft, key: { source: 'typed', value: 'sk-1' } })
    await page.getByRole('link', { name: 'Settings', exact: true }).click()
    await expect(page.getByText(/UNSET_KEY, which is not set\. An app started from Finder/)).toBeVisible()
    expect(await call(page, 'servers/list')).toHaveLength(1)

    await electron.evaluate(() => globalThis.lock.resolve(true))
    await call(page, 'servers/test', await saving)
    expect((await call(page, 'servers/list'))[1].keySource).toBe('encrypted')
    expect(app.models.listings[0].headers.authorization).toBe('Bearer sk-1')
  })
})
