import { defineConfig } from '@playwright/test'
import { launchOptions } from './test/e2e/support/chromium.ts'

export default defineConfig({
  testDir: 'test/e2e',
  outputDir: 'out/test-results',
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 600_000,
  expect: { timeout: 40_000 },
  reporter: 'list',
  use: { launchOptions, viewport: { width: 1280, height: 720 }, screenshot: 'only-on-failure', actionTimeout: 60_000 },
})
