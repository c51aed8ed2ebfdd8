// How much of a server's allowance a run uses, when the server takes 200 ms a call and allows 32 at once.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { runImport } from '../src/engine/datasets/run-import.ts'
import { openWorkspace } from '../src/engine/open-workspace.ts'
import { findRun } from '../src/engine/store/runs.ts'
import { startModelServer } from '../test/support/model-server.ts'
import { finishRun, writeCups } from '../test/support/seed.ts'

const LATENCY_MS = 200
const ALLOWED = 32
const IMAGES = 250

const workspace = mkdtempSync(join(tmpdir(), 'groundscope-'))
const context = openWorkspace({ workspace })
const file = await writeCups(workspace, { images: IMAGES })
// Equal expressions would share their calls.
const rows = readFileSync(file, 'utf8')
  .split('\n')
  .map((line) => JSON.parse(line))
writeFileSync(file, rows.map((row) => JSON.stringify({ ...row, expression: `${row.expression} ${row.id}` })).join('\n'))
await runImport({ workspace, paths: [file], name: 'cups' }, () => {})

const server = await startModelServer()
let load
server.intercept = async ({ stage }, response) => {
  server.calls.length = 0
  if (stage === 'detect') return sleep(LATENCY_MS)
  if (load.open === ALLOWED) {
    load.refused++
    return Boolean(response.writeHead(429).end())
  }
  load.open++
  await sleep(LATENCY_MS)
  load.open--
  load.served++
}

async function measure(label, request) {
  load = { open: 0, served: 0, refused: 0 }
  const started = performance.now()
  const run = findRun(context.db, await finishRun(context, { name: label, ...request }))
  const seconds = (performance.now() - started) / 1000
  if (run.finished < run.total || run.errors > 0)
    throw new Error(`"${label}" did not finish cleanly: ${run.pauseReason}`)
  const share = load.served / seconds / ((ALLOWED * 1000) / LATENCY_MS)
  console.log(
    `${label}: ${run.total} samples, ${load.served} chat calls in ${seconds.toFixed(1)} s, ${(share * 100).toFixed(1)}% of the allowance, ${load.refused} refused`,
  )
}

const atOnce = (concurrency) => ({ detector: { concurrency }, captioner: { concurrency }, reasoner: { concurrency } })
await measure('all stages', { patches: [server.config, atOnce(ALLOWED)] })
await measure('another selector', { from: 'all stages', patches: [{ selector: { model: 'contrary' } }] })
await measure('twice the allowed concurrency', {
  from: 'all stages',
  patches: [{ selector: { model: 'third' } }, atOnce(2 * ALLOWED)],
})

server.close()
await context.close()
rmSync(workspace, { recursive: true })
