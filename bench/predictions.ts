// Imports 150,000 predictions of five steps each from the command line, while another engine answers; then filters them.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { createRouterClient } from '@orpc/server'
import { openWorkspace } from '../src/engine/api/open-workspace.ts'
import { createRouter } from '../src/engine/api/router.ts'
import { importDataset } from '../src/engine/datasets/import-dataset.ts'

const [SAMPLES, BATCH] = [150_000, 1000]
const STEPS = ['plan', 'propose', 'filter', 'rerank', 'verify']
const folder = mkdtempSync(join(tmpdir(), 'groundscope-bench-'))
const [labels, rows, usage] = ['labels.jsonl', 'rows.jsonl', 'usage.json'].map((name) => join(folder, name))

const boxOf = (place) => [(place % 4) * 150 + 5.25, 40.5, (place % 4) * 150 + 140.75, 300.5]
const labelOf = (id) => ({
  id,
  image: `${id >> 3}.jpg`,
  expression: `thing ${id}`,
  bbox_xyxy: boxOf(id),
  width: 640,
  height: 480,
})
const rowOf = (id) => ({
  id,
  bbox_xyxy: boxOf(id + Number(id % 7 < 3)).map((edge) => edge + 3),
  score: (id % 997) / 997,
  prompt: `v${id % 3}`,
  seconds: id / 1000,
  steps: STEPS.map((name, at) => ({
    name,
    text: `At ${name}, thing ${id} seems to be the one near the left, so the others are put aside.`,
    boxes: [0, 1].map((other) => ({ bbox_xyxy: boxOf(id + other + Number(at > id % 5)), score: 0.5, label: 'thing' })),
  })),
})
for (let start = 0; start < SAMPLES; start += BATCH) {
  const linesOf = (make) => Array.from({ length: BATCH }, (_, at) => `${JSON.stringify(make(start + at))}\n`).join('')
  appendFileSync(labels, linesOf(labelOf))
  appendFileSync(rows, linesOf(rowOf))
}

const context = openWorkspace({ workspace: folder })
const api = createRouterClient(createRouter(context))
await importDataset(context.db, { name: 'd', paths: [labels] }, () => {})

async function timed(work) {
  const started = performance.now()
  await work()
  return performance.now() - started
}

const program = join(import.meta.dirname, '../out/main/cli.js')
const env = {
  ...process.env,
  USAGE_FILE: usage,
  NODE_OPTIONS: `--import ${new URL('support/record-usage.ts', import.meta.url)}`,
}
const args = [program, 'import', 'predictions', rows, '--dataset', 'd', '--name', 'run', '--workspace', folder]
const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'inherit', 'ignore'] })
const importing = timed(() => once(child, 'exit'))
let worst = 0
await api.datasets.list()
while (child.exitCode === null) worst = Math.max(worst, (await timed(() => sleep(50).then(() => api.runs.list()))) - 50)
const peak = JSON.parse(readFileSync(usage, 'utf8')).maxRSS / 1000
console.log(`Import: ${((await importing) / 1000).toFixed(1)} s, ${peak.toFixed(0)} MB peak. Aim: 60 s and 600 MB.`)
console.log(`Meanwhile another engine answered in ${worst.toFixed(0)} ms at worst.`)

const ask = (filter) => Promise.all([api.browse.page({ filter, offset: 0, limit: 100 }), api.browse.counts({ filter })])
console.log(`Loading the run's columns, once: ${(await timed(() => ask({ run: 1 }))).toFixed(0)} ms`)
for (const filter of [
  { miss: ['other-object'] },
  { lostAt: ['rerank'] },
  { resultField: ['prompt=v1'] },
  { resultField: ['seconds=20..50'] },
]) {
  const times = []
  // Another bound each time, so that no answer comes from the cache.
  for (let round = 0; round < 9; round++)
    times.push(await timed(() => ask({ run: 1, ...filter, iouMax: 1 - round / 1000 })))
  console.log(`${JSON.stringify(filter)}: median ${times.sort((a, b) => a - b)[4].toFixed(0)} ms`)
}
await context.close()
rmSync(folder, { recursive: true })
