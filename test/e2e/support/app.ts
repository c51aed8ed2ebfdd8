import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { test as base, expect } from '@playwright/test'
import { openWorkspace } from '../../../src/engine/open-workspace.ts'
import { startModelServer } from '../../support/model-server.ts'
import { finishRun, seedCups } from '../../support/seed.ts'
import { startServe } from './serve.ts'

export { expect }

/** `app` is the built app on an empty scratch workspace. Any console error that a test has not allowed fails it. */
export const test = base.extend({
  app: async ({ page }, use) => {
    const workspace = mkdtempSync(join(tmpdir(), 'groundscope-'))
    const context = openWorkspace({ workspace })
    const models = await startModelServer()
    const errors = []
    const allowed = []
    page.on('pageerror', (error) => errors.push(String(error)))
    page.on('console', (message) => {
      if (message.type() === 'error') errors.push(`${message.text()} ${message.location().url}`)
    })
    let serve
    const app = {
      workspace,
      /** The same workspace, open in the test's process. */
      context,
      models,
      /** For `serve`; set it before the first `open`. */
      env: {},
      /** The dataset "cups" and a finished run "first" on the scripted server. */
      async seed(options) {
        const datasetId = await seedCups(context, options)
        return { datasetId, runId: await finishRun(context, { name: 'first', patches: [models.config] }) }
      },
      async open(path = '/') {
        serve ??= await startServe(workspace, app.env)
        await page.goto(serve.address(path))
      },
      /** `kill -9`. The next `open` starts the app again. */
      async kill() {
        allowed.push(/net::ERR_/)
        await serve.stop('SIGKILL')
        serve = undefined
      },
      /** Chromium logs every refused request, so a test of wrong input allows /status of 400/. */
      allowConsoleError: (pattern) => allowed.push(pattern),
    }
    await use(app)
    const unexpected = errors.filter((error) => !allowed.some((pattern) => pattern.test(error)))
    await page.goto('about:blank')
    await serve?.stop()
    await context.close()
    models.close()
    rmSync(workspace, { recursive: true, force: true, maxRetries: 3 })
    expect(unexpected, 'console errors').toEqual([])
  },
})

/** No serious or critical axe finding on the page as it stands, in light and in dark, and no sideways overflow. */
export async function expectAccessible(page) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme })
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      // react-aria's spoken messages linger there for seconds, naming buttons that have gone.
      .exclude('[data-live-announcer]')
      .options({ preload: false, resultTypes: ['violations'] })
      .analyze()
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`))
    expect(serious, `axe findings in ${colorScheme}`).toEqual([])
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), 'overflow').toBe(0)
}
