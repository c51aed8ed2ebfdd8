// Imports beside an earlier commit's, on the same generated files; and the preview of 400 MB files, through the API.
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createRouterClient } from '@orpc/server'
import { openWorkspace } from '../src/engine/api/open-workspace.ts'
import { createRouter } from '../src/engine/api/router.ts'
import { inTurns, sidesIn } from './support/earlier-commit.ts'
import { writeRelease } from './support/release.ts'

const ROWS = Number(process.env.BENCH_SAMPLES ?? 150_000)
const TURNS = Number(process.env.BENCH_TURNS ?? 3)
const scratch = mkdtempSync(join(tmpdir(), 'groundscope-'))

const boxOf = (id) => [(id % 4) * 150 + 5.25, 40.5, 135.5, 260]
const labelOf = (id) => ({
  id,
  image: `${id >> 3}.jpg`,
  expression: `thing ${id}`,
  bbox_xywh: boxOf(id),
  width: 640,
  height: 480,
})
const csvOf = (id) => `${id},${id >> 3}.jpg,thing ${id},${boxOf(id)},640,480`
const CSV_HEADER = 'id,image,expression,x,y,w,h,width,height'
const each = (make) => Array.from({ length: ROWS }, (_, id) => make(id))
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

function file(name, text) {
  writeFileSync(join(scratch, name), text)
  return join(scratch, name)
}

function compareImports() {
  const sides = sidesIn(scratch)
  const lines = (make) => each((id) => JSON.stringify(make(id))).join('\n')
  const asDataset = (path) => ['import', 'dataset', path, '--name', 'd']
  writeRelease(join(scratch, 'refcoco'), Math.round(ROWS / 3))
  const miniGpt4 = each((id) => ({
    img_id: `${id >> 3}.jpg`,
    sents: `thing ${id}`,
    bbox: boxOf(id),
    width: 640,
    height: 480,
  }))
  const answers = file(
    'p.jsonl',
    lines((id) => ({ id, bbox_xywh: boxOf(id + Number(id % 7 < 3)), prompt: `v${id % 3}` })),
  )
  const imports = {
    refer: asDataset(join(scratch, 'refcoco')),
    minigpt4: asDataset(file('val.json', JSON.stringify(miniGpt4))),
    csv: asDataset(file('d.csv', `${CSV_HEADER}\n${each(csvOf).join('\n')}\n`)),
    jsonl: asDataset(file('d.jsonl', lines(labelOf))),
    predictions: ['import', 'predictions', answers, '--dataset', 'd', '--name', 'run'],
  }
  for (const [name, args] of Object.entries(imports)) {
    const turns = new Map(sides.map((side) => [side, []]))
    inTurns(TURNS, sides, (side, turn) => {
      // The predictions answer the JSONL dataset.
      const workspace = join(scratch, `${name === 'predictions' ? 'jsonl' : name}-${sides.indexOf(side)}-${turn}`)
      turns.get(side).push(side.cli(args, workspace))
    })
    const compared = (measure, unit, scale = 1) =>
      sides
        .map((side) => `${(median(turns.get(side).map((used) => used[measure])) / scale).toFixed(1)} ${unit}`)
        .join(' to ')
    console.log(
      `${name}: ${compared('seconds', 's')}; CPU ${compared('cpuSeconds', 's')}; ${compared('peakBytes', 'MB', 1e6)}`,
    )
  }
}

async function timePreviews() {
  const context = openWorkspace({ workspace: join(scratch, 'previews') })
  const api = createRouterClient(createRouter(context))
  const note = 'x'.repeat(400)
  const json = (id) => JSON.stringify({ ...labelOf(id), note })
  const files = {
    'large.jsonl': ['', (id) => `${json(id)}\n`, ''],
    'large.json': ['{"data": {"rows": [', (id) => `${json(id)},`, `${json(-1)}]}}`],
    'large.csv': [`${CSV_HEADER},note\n`, (id) => `${csvOf(id)},${note}\n`, ''],
  }
  for (const [name, [start, rowOf, end]] of Object.entries(files)) {
    const path = file(name, start)
    for (let first = 0; statSync(path).size < 400e6; first += 10_000)
      appendFileSync(path, Array.from({ length: 10_000 }, (_, at) => rowOf(first + at)).join(''))
    appendFileSync(path, end)
    const seconds = []
    for (let turn = 0; turn < TURNS; turn++) {
      const started = performance.now()
      await api.datasets.preview({ paths: [path] })
      seconds.push((performance.now() - started) / 1000)
    }
    console.log(`Preview of ${name}, 400 MB: ${median(seconds).toFixed(2)} s, with its worker's start. Aim: 2 s.`)
    rmSync(path)
  }
  await context.close()
}

try {
  await timePreviews()
  compareImports()
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
