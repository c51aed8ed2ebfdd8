// How many swapped labels the ranking finds, how often the estimate's interval holds, and what an audit costs.

import { mkdtempSync, rmSync } from 'node:fs'
import { loadavg, tmpdir } from 'node:os'
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import { drawAudit } from '../src/engine/review/audit/draw-audit.ts'
import { openDatabase } from '../src/engine/store/database.ts'
import { simulatedAudits } from '../test/audit/simulation.ts'
import { MODELS, SWAPS, swapCheck } from '../test/audit/swaps.ts'
import { launchOptions } from '../test/e2e/support/chromium.ts'
import { startServe } from '../test/e2e/support/serve.ts'
import { hasSharedData } from '../test/support/shared-data.ts'
import { largeWorkspace } from './support/large-workspace.ts'

const SEEDS = Array.from({ length: Number(process.env.BENCH_SEEDS ?? 20) }, (_, seed) => seed + 1)
const VOTERS = [MODELS, MODELS.slice(0, 2), ...MODELS.map((model) => [model])]

for (const isExchange of hasSharedData ? [false, true] : []) {
  const workspace = mkdtempSync(join(tmpdir(), 'groundscope-'))
  const db = openDatabase(workspace)
  const found = []
  for (const seed of SEEDS) found.push(VOTERS.map(await swapCheck({ db, workspace }, seed, isExchange)))
  console.log(
    `\nOf ${SWAPS} labels ${isExchange ? 'exchanged in pairs' : "given another object's box"}, among the first 150, over ${SEEDS.length} seeds`,
  )
  for (const [at, models] of VOTERS.entries()) {
    const counts = found.map((row) => row[at])
    const mean = counts.reduce((sum, count) => sum + count) / counts.length
    console.log(
      `${models.join(', ').padEnd(28)} mean ${mean.toFixed(1)}, from ${Math.min(...counts)} to ${Math.max(...counts)}`,
    )
  }
  db.close()
  rmSync(workspace, { recursive: true })
}

console.log('\nMade-up datasets of 2,000 labels, 1,000 seeds each, in percent')
for (const rate of [0.02, 0.1, 0.25])
  for (const verdicts of [30, 100, 200]) {
    const figures = simulatedAudits({ labels: 2000, rate, verdicts, rounds: 1000 })
    const [share, mean, coverage, ofQueue] = Object.values(figures).map((figure) => (100 * figure).toFixed(1))
    console.log(
      `${share} bad, ${verdicts} verdicts: estimate ${mean}, interval holds in ${coverage}; bad in the queue ${ofQueue}`,
    )
  }

/** In the page: from the next key to the first frame that has another image, loaded. */
function timeNextKey() {
  const shown = () => document.querySelector('.viewer img')
  const before = shown()
  window.took = new Promise((resolve) => addEventListener('keydown', resolve, { once: true, capture: true })).then(
    async ({ timeStamp }) => {
      while (shown() === before || !shown()?.complete) await new Promise(requestAnimationFrame)
      await new Promise(requestAnimationFrame)
      return performance.now() - timeStamp
    },
  )
}

const large = await largeWorkspace({ samples: 15_000 })
const db = openDatabase(large)
const set = drawAudit(db, { name: `${Date.now()}`, runIds: [1, 2, 3], suspects: 100, random: 100, seed: 0 })
const [serve, browser] = [await startServe(large), await chromium.launch(launchOptions)]
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } })
  await page.goto(serve.address(`/review/${set.id}/judge`))
  await page.waitForFunction(() => document.querySelector('.viewer img')?.naturalWidth)
  const times = []
  for (let round = 0; round < 60; round++) {
    await page.waitForTimeout(300)
    await page.evaluate(timeNextKey)
    await page.keyboard.press('1')
    times.push(await page.evaluate(() => window.took))
  }
  const [median, slow] = [29, 56].map((place) => times.sort((a, b) => a - b)[place].toFixed(0))
  console.log(
    `\nFrom a verdict's key to the next image, of 15,000 labels: median ${median} ms, 95th percentile ${slow} ms, load ${loadavg()[0].toFixed(1)}`,
  )
} finally {
  await Promise.all([browser.close(), serve.stop()])
  // Other benchmarks use this workspace too.
  db.exec('DELETE FROM verdicts')
  db.prepare('DELETE FROM review_sets WHERE id = ?').run(set.id)
  db.close()
}
