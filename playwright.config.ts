import { join } from 'node:path'
import { defineConfig } from '@playwright/test'

/** The specs that `npm test` runs in the window too. `npm run test:window` runs them all there. */
const SHORT = /@window/
/** Those that `npm run test:weights` runs. */
const SLOW = /@weights/

/** Those that CI has no time for. `npm run test:long` runs them, and `npm run test:window` too. */
const LONG = /@long/

/** One at a time, since windows share the display's focus and clipboard. */
const IN_WINDOW = { workers: 1, use: { host: 'window' } }

// Every spec starts the engine and its workers anew; this spares each their compilation.
process.env.NODE_COMPILE_CACHE ??= join(import.meta.dirname, 'node_modules', '.cache', 'node')

export default defineConfig({
  testDir: 'test/e2e',
  outputDir: 'out/test-results',
  globalSetup: './test/e2e/support/prepare-window.ts',
  workers: 2,
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  timeout: 600_000,
  expect: { timeout: 40_000 },
  reporter: 'list',
  use: { viewport: { width: 1280, height: 720 }, actionTimeout: 60_000 },
  // The window's come first, so that the browser's fill the other worker meanwhile.
  projects: [
    { name: 'window', grep: SHORT, ...IN_WINDOW },
    { name: 'window-rest', grepInvert: [SHORT, SLOW], ...IN_WINDOW },
    { name: 'weights', grep: SLOW, ...IN_WINDOW },
    { name: 'browser', grepInvert: [/@window-only/, SLOW, LONG] },
    { name: 'long', grep: LONG },
  ],
})
