// Imports and scores 10,000 masks from the command line, as RLE and as polygons; then times SAM's clicks in Annotate.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createRouterClient } from '@orpc/server'
import sharp from 'sharp'
import { encodeRegion, regionOf } from '../src/core/geometry/mask.ts'
import { openWorkspace } from '../src/engine/api/open-workspace.ts'
import { createRouter } from '../src/engine/api/router.ts'

const [SAMPLES, IMAGE, CLICKS] = [10_000, { width: 640, height: 480 }, 15]
const folder = mkdtempSync(join(tmpdir(), 'groundscope-bench-'))
const root = join(import.meta.dirname, '..')

/** A ragged object of about a fifth of the image, with as many corners as COCO's have. */
function outlineOf(id, slip) {
  const corners = Array.from({ length: 60 }, (_, corner) => {
    const [angle, reach] = [(corner * Math.PI) / 30, 130 + 40 * Math.sin(id + corner * corner * (1 + slip))]
    return [200 + (id % 240) + slip + reach * Math.cos(angle), 240 + reach * Math.sin(angle)]
  })
  return [corners.flat().map((value) => Number(value.toFixed(2)))]
}

function write(name, rowOf) {
  const path = join(folder, name)
  writeFileSync(path, Array.from({ length: SAMPLES }, (_, id) => `${JSON.stringify({ id, ...rowOf(id) })}\n`).join(''))
  return path
}

function command(title, ...args) {
  const [usage, started] = [join(folder, 'usage.json'), performance.now()]
  const NODE_OPTIONS = `--import ${new URL('support/record-usage.ts', import.meta.url)}`
  const { status, stderr } = spawnSync(
    process.execPath,
    [join(root, 'out/main/cli.js'), ...args, '--workspace', folder],
    {
      env: { ...process.env, USAGE_FILE: usage, NODE_OPTIONS },
    },
  )
  if (status !== 0) throw new Error(String(stderr))
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(usage, 'utf8'))
  const [clock, cpu] = [(performance.now() - started) / 1e3, (userCPUTime + systemCPUTime) / 1e6]
  console.log(`${title}: ${clock.toFixed(1)} s, ${cpu.toFixed(1)} CPU s, ${(maxRSS / 1000).toFixed(0)} MB peak`)
}

function scoring() {
  const labels = write('labels.jsonl', (id) => ({
    image: `${id >> 2}.jpg`,
    expression: `thing ${id}`,
    segmentation: outlineOf(id, 0),
    ...IMAGE,
  }))
  command('The dataset', 'import', 'dataset', labels, '--name', 'd')
  const runs = {
    RLE: (id) => ({ segmentation: encodeRegion(regionOf(outlineOf(id, 3), IMAGE)) }),
    polygons: (id) => ({ segmentation: outlineOf(id, 9) }),
  }
  for (const [name, rowOf] of Object.entries(runs))
    command(
      `Masks as ${name}`,
      'import',
      'predictions',
      write(`${name}.jsonl`, rowOf),
      '--dataset',
      'd',
      '--name',
      name,
    )
  console.log('Aim: 20 s and 600 MB for each import of masks.')
}

async function clicking() {
  const images = mkdtempSync(join(folder, 'images-'))
  const coffee = sharp(join(root, 'resources/demo/coffee.jpg'))
  const widths = [600, 4200]
  for (const [at, width] of widths.entries())
    await coffee
      .clone()
      .resize(width)
      .toFile(join(images, `${at}.jpg`))
  const context = openWorkspace({ workspace: folder })
  const api = createRouterClient(createRouter(context))
  const { datasetId } = await api.annotate.openFolder({ path: images })
  const ids = (await api.annotate.images({ datasetId })).map(({ id }) => id)
  const timed = async (work) => {
    const started = performance.now()
    await work()
    return performance.now() - started
  }
  for (const [at, imageId] of ids.entries()) {
    const wait = await timed(() => api.masks.prepare({ imageId }))
    const ahead = api.masks.encodeAhead({ imageIds: ids.slice(at + 1) })
    const scale = widths[at] / 600
    const boxes = [{ x1: 170 * scale, y1: 15 * scale, x2: 412 * scale, y2: 305 * scale }]
    const [clicks, times] = [[], []]
    let mask = await api.masks.make({ imageId, boxes, clicks })
    for (let click = 0; click < CLICKS; click++) {
      clicks.push({ x: (200 + 12 * click) * scale, y: (60 + 15 * click) * scale, isInside: click % 3 < 2 })
      times.push(
        await timed(async () => (mask = await api.masks.make({ imageId, boxes, clicks, earlier: { boxes, mask } }))),
      )
    }
    times.sort((a, b) => a - b)
    const beside = at + 1 < ids.length ? 'while the next is encoded' : 'which was encoded ahead'
    console.log(
      `An image ${widths[at]} wide, ${beside}: ready after ${(wait / 1000).toFixed(1)} s; a click takes ${times[CLICKS >> 1].toFixed(0)} ms, at worst ${times.at(-1).toFixed(0)}`,
    )
    await ahead
  }
  console.log('Aim: 200 ms a click.')
  await context.close()
}

if (process.env.BENCH_MASKS !== 'clicks') scoring()
if (process.env.BENCH_MASKS !== 'scoring') await clicking()
rmSync(folder, { recursive: true })
