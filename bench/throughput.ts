// How much of a server's allowance a run uses, when the server takes 200 ms a call and allows 32 at once.
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { openWorkspace } from '../src/engine/api/open-workspace.ts'
import { importDataset } from '../src/engine/datasets/import-dataset.ts'
import { findRun } from '../src/engine/store/runs.ts'
import { finishRun, writeCups } from '../test/support/seed.ts'

const LATENCY_MS = 200
const ALLOWED = 32
const IMAGES = 500

const workspace = mkdtempSync(join(tmpdir(), 'groundscope-'))
const context = openWorkspace({ workspace })
const file = await writeCups(workspace, { images: IMAGES })
// Equal expressions would share their calls.
const rows = readFileSync(file, 'utf8')
  .split('\n')
  .map((line) => JSON.parse(line))
writeFileSync(file, rows.map((row) => JSON.stringify({ ...row, expression: `${row.expression} ${row.id}` })).join('\n'))
await importDataset(context.db, { paths: [file], name: 'cups' }, () => {})

const server = new Worker(new URL('support/limited-server.ts', import.meta.url), {
  workerData: { latencyMs: LATENCY_MS, allowed: ALLOWED },
})
const [config] = await once(server, 'message')

async function measure(label, request) {
  const started = performance.now()
  const run = findRun(context.db, await finishRun(context, { name: label, ...request }))
  const seconds = (performance.now() - started) / 1000
  if (run.finished < run.total || run.errors > 0)
    throw new Error(`"${label}" did not finish cleanly: ${run.pauseReason}`)
  server.postMessage('load')
  const [load] = await once(server, 'message')
  const share = load.served / seconds / ((ALLOWED * 1000) / LATENCY_MS)
  console.log(
    `${label}: ${run.total} samples, ${load.served} chat calls in ${seconds.toFixed(1)} s, ${(share * 100).toFixed(1)}% of the allowance, ${load.refused} refused`,
  )
}

const atOnce = (concurrency) => ({ detector: { concurrency }, captioner: { concurrency }, reasoner: { concurrency } })
await measure('all stages', { patches: [config, atOnce(ALLOWED)] })
await measure('another selector', { from: 'all stages', patches: [{ selector: { model: 'contrary' } }] })
await measure('twice the allowed concurrency', {
  from: 'all stages',
  patches: [{ selector: { model: 'third' } }, atOnce(2 * ALLOWED)],
})

await server.terminate()
await context.close()
rmSync(workspace, { recursive: true })
