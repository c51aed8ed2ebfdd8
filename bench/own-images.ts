// Small and absent targets, on a model-labelled set. BENCH_SPLIT=dev takes the half that the rules were chosen on.

import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import sharp from 'sharp'
import { bestIou, fromXywh, toXyxy } from '../src/core/geometry/box.ts'
import { READINGS } from '../src/core/pipeline/trace.ts'
import { configFrom } from '../src/core/runs/layers.ts'
import { openWorkspace } from '../src/engine/api/open-workspace.ts'
import { groundImage } from '../src/engine/runs/ground-image.ts'
import { hasSharedData, sharedData } from '../test/support/shared-data.ts'

const { BENCH_SPLIT: split = 'test' } = process.env
/** Just too narrow for tiles. */
const UNTILED_WIDTH = 1199
if (!hasSharedData) process.exit()

const workspace = mkdtempSync(join(tmpdir(), 'groundscope-'))
const context = openWorkspace({ workspace })
const samples = readFileSync(join(import.meta.dirname, 'support/small-and-absent.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map(JSON.parse)
  .filter((row) => row.split === split)
  .map(({ image, expression, bbox_xywh: box }) => ({
    path: sharedData(image),
    query: expression,
    truth: box.length ? fromXywh(box) : null,
  }))
  .sort((a, b) => a.path.localeCompare(b.path))

/** A stand-in for a large photograph: the image on a blurred copy of three times its size. */
async function enlarged({ path, query, truth }, finalWidth) {
  const { width, height } = await sharp(path).metadata()
  const [left, top] = [Math.round(0.7 * width), Math.round(1.2 * height)]
  const ground = await sharp(path).resize(6, 4, { fit: 'fill' }).toBuffer()
  const large = await sharp(ground)
    .resize(3 * width, 3 * height, { fit: 'fill' })
    .composite([{ input: path, left, top }])
    .jpeg({ quality: 95 })
    .toBuffer()
  const out = join(workspace, `${finalWidth}-${basename(path)}`)
  const scale = (await sharp(large).resize(finalWidth).jpeg({ quality: 95 }).toFile(out)).width / (3 * width)
  if (!truth) return { path: out, query, truth }
  const [x1, y1, x2, y2] = toXyxy(truth).map((edge, at) => (edge + (at % 2 ? top : left)) * scale)
  return { path: out, query, truth: { x1, y1, x2, y2 } }
}

async function measure(label, settings, prepare = (sample) => sample) {
  const results = []
  for (const sample of samples) {
    const { truth, ...task } = await prepare(sample)
    const { prediction, confidence, error } = await groundImage(context, { ...task, settings }).ended
    if (error) throw new Error(error.message)
    const reading = confidence?.reading ?? (prediction.length > 0 ? 'sure' : 'not-found')
    results.push({ isThere: truth !== null, isRight: truth && bestIou(prediction, truth) > 0.5, reading })
  }
  const [small, absent] = [true, false].map((wanted) => results.filter(({ isThere }) => isThere === wanted))
  const readings = (list) =>
    READINGS.map((name) => `${list.filter(({ reading }) => reading === name).length} ${name}`).join(', ')
  const right = small.filter(({ isRight }) => isRight).length
  console.log(
    `${label}: ${right} of ${small.length} small targets right (${readings(small)}); ${absent.length} absent: ${readings(absent)}`,
  )
}

const forOwnImage = configFrom({ isForOwnImage: true }).settings
await measure('As in a run', {})
await measure('As on the Ground page', forOwnImage)
await measure('Enlarged, without tiles', forOwnImage, (sample) => enlarged(sample, UNTILED_WIDTH))
await measure('Enlarged, with tiles', forOwnImage, (sample) => enlarged(sample))
await context.close()
rmSync(workspace, { recursive: true })
