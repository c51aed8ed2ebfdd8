import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { test as base, expect } from '@playwright/test'
import { openWorkspace } from '../../../src/engine/api/open-workspace.ts'
import { startModelServer } from '../../support/model-server.ts'
import { finishRun, seedCups } from '../../support/seed.ts'
import { launchOptions } from './chromium.ts'
import { startServe } from './serve.ts'
import { followingPage, startWindow, windowCommand } from './window.ts'

export { expect }

/**
 * `app` is the built app on an empty scratch workspace, in the project's host: `serve` and a browser, or the window.
 * `page` works from the first `app.open`. Any console error that a test has not allowed fails it.
 */
export const test = base.extend({
  host: ['browser', { option: true, scope: 'worker' }],
  // Playwright's own browser would start for the window's tests too.
  chromium: [
    async ({ host, playwright }, use) => {
      const browser = host === 'browser' ? await playwright.chromium.launch(launchOptions) : undefined
      await use(browser)
      await browser?.close()
    },
    { scope: 'worker' },
  ],
  following: ({}, use) => use(followingPage()),
  page: ({ following }, use) => use(following.page),

  app: async ({ host, chromium, following: { holder, page }, viewport, actionTimeout }, use, testInfo) => {
    test.skip(host === 'window' && !process.env.GROUNDSCOPE_TEST_ELECTRON, 'Electron cannot be had here')
    const [workspace, userData] = [0, 1].map(() => mkdtempSync(join(tmpdir(), 'groundscope-')))
    const context = openWorkspace({ workspace })
    const models = await startModelServer()
    const errors = []
    const allowed = []

    async function start() {
      const running = chromium ? await startServe(workspace, app.env) : await startWindow(app.command())
      if (chromium && holder.current) return running
      holder.current = running.page ?? (await chromium.newPage({ viewport }))
      page.setDefaultTimeout(actionTimeout)
      page.on('pageerror', (error) => errors.push(String(error)))
      page.on('console', (message) => {
        if (message.type() === 'error') errors.push(`${message.text()} ${message.location().url}`)
      })
      if (viewport) await page.setViewportSize(viewport)
      return running
    }

    const app = {
      workspace,
      /** The same workspace, open in the test's process. */
      context,
      models,
      /** Set these before the first `open`. The flags are Electron's. */
      env: {},
      flags: [],
      /** What `startServe` or `startWindow` returned. */
      running: undefined,
      command: (operands = app.flags) =>
        windowCommand(userData, { GROUNDSCOPE_WORKSPACE: workspace, ...app.env }, operands),
      /** The dataset "cups" and a finished run "first" on the scripted server. */
      async seed(options) {
        const datasetId = await seedCups(context, options)
        return { datasetId, runId: await finishRun(context, { name: 'first', patches: [models.config] }) }
      },
      async open(path = '/') {
        app.running ??= await start()
        await page.goto(app.running.address(path))
      },
      /** `kill -9` unless told otherwise. The next `open` starts the app again. */
      async kill(signal = 'SIGKILL') {
        allowed.push(/net::ERR_/)
        await app.running.stop(signal)
        app.running = undefined
      },
      /** Saves the export that `ask` asks for under this name in the workspace, and returns its path, suggested name and text. */
      async save(name, ask) {
        const path = join(workspace, name)
        const downloading = chromium ? page.waitForEvent('download') : await app.running.answer(path)
        await ask()
        if (chromium) await (await downloading).saveAs(path)
        else await expect(page.getByText(`Exported ${path}`)).toBeVisible()
        const suggested = chromium
          ? (await downloading).suggestedFilename()
          : basename((await app.running.shown()).dialogs.at(-1).defaultPath)
        return { path, name: suggested, text: readFileSync(path, 'utf8') }
      },
      /** Chromium logs every refused request, so a test of wrong input allows /status of 400/. */
      allowConsoleError: (pattern) => allowed.push(pattern),
    }
    await use(app)
    const unexpected = errors.filter((error) => !allowed.some((pattern) => pattern.test(error)))
    if (testInfo.status !== testInfo.expectedStatus)
      await holder.current?.screenshot({ path: testInfo.outputPath('failure.png') }).catch(() => {})
    if (chromium) await holder.current?.close()
    models.close()
    await app.running?.stop()
    await context.close()
    for (const folder of [workspace, userData]) rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
    expect(unexpected, 'console errors').toEqual([])
  },
})

const COLOUR_RULES = ['color-contrast', 'link-in-text-block']

/** No serious or critical axe finding on the page as it stands, in light and in dark, and no sideways overflow. */
export async function expectAccessible(page) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme })
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      // react-aria's spoken messages linger there for seconds, naming buttons that have gone.
      .exclude('[data-live-announcer]')
      // The themes differ in colours alone.
      .options({
        preload: false,
        resultTypes: ['violations'],
        ...(colorScheme === 'dark' && { runOnly: COLOUR_RULES }),
      })
      .analyze()
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`))
    expect(serious, `axe findings in ${colorScheme}`).toEqual([])
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), 'overflow').toBe(0)
}
