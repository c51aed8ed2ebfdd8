// The grid's answers over HTTP from the built `serve`, its memory, and the frame rate of scrolling in Chromium.
import { readFileSync } from 'node:fs'
import { loadavg } from 'node:os'
import { createORPCClient } from '@orpc/client'
import { RPCLink } from '@orpc/client/fetch'
import { chromium } from '@playwright/test'
import { openDatabase } from '../src/engine/store/database.ts'
import { launchOptions } from '../test/e2e/support/chromium.ts'
import { startServe } from '../test/e2e/support/serve.ts'
import { largeWorkspace } from './support/large-workspace.ts'

const RUNS = [1, 2, 3, 4, 5, 6]
const ROUNDS = 60
const SCROLL_PIXELS_A_SECOND = 1500

const FILTERS = {
  'no filter': {},
  'outcome and blame': { verdict: ['wrong'], blame: ['wrong-pick', 'loose-box'] },
  'IoU range, sorted': { iouMin: 0.1, sort: 'iou-descending' },
  'tag, not reviewed': { tag: [1, 2], reviewed: false },
  'against another run': { versus: 6, cell: ['only-this'] },
  'words in the expression': { words: 'left -red' },
  'rare word in the trace': { run: 1, traceWords: 'term42' },
  'word in every trace': { run: 1, traceWords: 'answer' },
  'eight at once, sorted': {
    run: 1,
    split: ['val', 'testA'],
    verdict: ['wrong'],
    size: ['10-20', 'over-20'],
    reviewed: false,
    wording: ['position'],
    iouMax: 0.4,
    words: 'the',
    traceWords: 'red dog',
    sort: 'iou-ascending',
  },
}

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]

async function timed(work) {
  const started = performance.now()
  await work()
  return performance.now() - started
}

async function report(label, work) {
  const times = []
  for (let round = 0; round < ROUNDS; round++) times.push(await timed(() => work(round)))
  const [median, slow] = [0.5, 0.95].map((share) => quantile(times, share).toFixed(0).padStart(4))
  console.log(`${label.padEnd(26)} median ${median} ms, 95th percentile ${slow} ms`)
}

/** Linux only. The processes map the same files, mostly Node itself, which a sum of resident sizes counts in each. */
function memoryOf(pid) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? []
  const megabytes = (field) =>
    [pid, ...children].map((id) => {
      const [, kilobytes] = new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${id}/status`, 'utf8'))
      return Math.round((kilobytes * 1024) / 1e6)
    })
  const sum = (values) => values.reduce((total, value) => total + value)
  const [own, files] = [megabytes('RssAnon'), Math.max(...megabytes('RssFile'))]
  return `${sum(own) + files} MB (${own.join(' + ')} of their own, ${files} of shared files); resident sizes add up to ${sum(megabytes('VmRSS'))} MB`
}

function connect(serve) {
  const address = new URL(serve.address('/'))
  const headers = { authorization: `Bearer ${address.searchParams.get('token')}` }
  return createORPCClient(new RPCLink({ url: `${address.origin}/rpc`, headers }))
}

async function measureFirstCounts(label, api) {
  await Promise.all([api.datasets.list(), api.runs.list()])
  let firstPage
  const cold = await timed(async () => {
    firstPage = await timed(() => api.browse.page({ filter: { run: 1 }, offset: 0, limit: 100 }))
    await api.browse.counts({ filter: { run: 1 } })
  })
  console.log(`${label}: first page in ${firstPage.toFixed(0)} ms, its counts at ${cold.toFixed(0)} ms`)
}

/** As after an update of the app, or a run that has just finished. */
async function measureWithoutSavedColumns(workspace) {
  const db = openDatabase(workspace)
  db.exec('DELETE FROM saved_columns')
  db.close()
  const serve = await startServe(workspace)
  const api = connect(serve)
  await measureFirstCounts('Once, with no columns saved', api)
  await api.browse.counts({ filter: { run: 1 } })
  await serve.stop()
}

async function measureAnswers(serve, samples) {
  const api = connect(serve)
  const page = (filter) => api.browse.page({ filter, offset: 0, limit: 100 })
  const screen = (filter) => Promise.all([page(filter), api.browse.counts({ filter })])

  await measureFirstCounts('Once after a start', api)
  const loads = []
  for (const run of RUNS.slice(1)) loads.push(await timed(() => screen({ run })))
  console.log(`Once for each further run: ${quantile(loads, 0.5).toFixed(0)} ms`)

  await report('datasets and runs', () => Promise.all([api.datasets.list(), api.runs.list()]))
  for (const [label, filter] of Object.entries(FILTERS)) {
    // The spaces make each round a new filter, which no cache can answer.
    await report(label, (round) =>
      screen({ run: RUNS[round % 6], ...filter, words: `${filter.words ?? ''}${' '.repeat(round)}` }),
    )
  }
  await report('a trace', (round) => api.traces.get({ runId: 1, sampleId: 1 + ((round * 7919) % samples) }))
}

async function measureScrolling(serve) {
  const browser = await chromium.launch(launchOptions)
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } })
  await page.goto(serve.address('/browse?run=1'))
  await page.waitForFunction(() => document.querySelector('.card img')?.naturalWidth)
  const frames = await page.getByRole('grid').evaluate(async (grid, speed) => {
    const times = [await new Promise(requestAnimationFrame)]
    while (times.at(-1) - times[0] < 6000) {
      grid.scrollTop = ((times.at(-1) - times[0]) * speed) / 1000
      times.push(await new Promise(requestAnimationFrame))
    }
    return times.slice(1).map((time, index) => time - times[index])
  }, SCROLL_PIXELS_A_SECOND)
  await browser.close()
  const rate = (1000 * frames.length) / frames.reduce((sum, frame) => sum + frame)
  console.log(
    `Scrolling: ${rate.toFixed(0)} frames a second, 95th percentile frame ${quantile(frames, 0.95).toFixed(0)} ms`,
  )
}

for (const samples of process.env.BENCH_SAMPLES?.split(',').map(Number) ?? [15_000, 150_000]) {
  const workspace = await largeWorkspace({ samples })
  console.log(`\n${samples} samples, 6 runs. Each filter is its first 100 cards with all counts.`)
  await measureWithoutSavedColumns(workspace)
  const serve = await startServe(workspace)
  try {
    await measureAnswers(serve, samples)
    await measureScrolling(serve)
    if (process.platform === 'linux') console.log(`Memory of the engine and its workers: ${memoryOf(serve.pid)}`)
    console.log(`Load average ${loadavg()[0].toFixed(1)}`)
  } finally {
    await serve.stop()
  }
}
