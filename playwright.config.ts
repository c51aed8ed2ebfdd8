import { defineConfig } from '@playwright/test'

/** The specs that `npm test` runs in the window too. `npm run test:window` runs them all there. */
const SHORT = /@window/

export default defineConfig({
  testDir: 'test/e2e',
  outputDir: 'out/test-results',
  globalSetup: './test/e2e/support/prepare-window.ts',
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 600_000,
  expect: { timeout: 40_000 },
  reporter: 'list',
  use: { viewport: { width: 1280, height: 720 }, actionTimeout: 60_000 },
  projects: [
    { name: 'browser', grepInvert: /@window-only/ },
    { name: 'window', grep: SHORT, use: { host: 'window' } },
    { name: 'window-rest', grepInvert: SHORT, use: { host: 'window' } },
  ],
})
