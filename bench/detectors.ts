// Each detector from file to boxes, taking turns with the same ONNX file under Python. docs/development.md has the set-up.
import { spawn } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { Vision } from '../src/engine/models/vision/vision.ts'
import { entryOf } from '../src/engine/models/weights/catalogue.ts'
import { defaultModelsFolder, Weights } from '../src/engine/models/weights/weights.ts'
import { hasSharedData, sharedData } from '../test/support/shared-data.ts'

const { BENCH_PYTHON: python, BENCH_EXPORTS: exportsFolder, BENCH_DETECTORS: only } = process.env
const MIN_SCORE = 0.05
/** Python's threads spin for a while after a call, and would slow the next turn. */
const SETTLE_MS = 60

/** Slow detectors get only every so many of the sample's images. */
const DETECTORS = [
  { id: 'owlvit-base-patch32', every: 3 },
  { id: 'yolo-world-v2-s', file: 'ultralytics.onnx', every: 1 },
  { id: 'owlv2-base-patch16-ensemble', file: 'owlv2.onnx', every: 16 },
  { id: 'grounding-dino-tiny', file: 'grounding-dino.onnx', every: 16 },
]

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

/** Random-weight exports need the model's tokenizer, and none of its published weights. */
async function folderFor({ id, file }, scratch) {
  const entry = entryOf(id)
  const files = file ? entry.files.filter(({ name }) => !name.endsWith('.onnx')) : entry.files
  const weights = new Weights(defaultModelsFolder, [{ ...entry, files }])
  await weights.ensure(id)
  if (!file) return defaultModelsFolder()
  mkdirSync(join(scratch, id))
  for (const { name } of files) symlinkSync(join(weights.folderOf(id), name), join(scratch, id, name))
  symlinkSync(join(exportsFolder, 'clip-text.onnx'), join(scratch, id, 'text_model.onnx'))
  return scratch
}

async function measure(detector, samples, scratch) {
  const { id, file, every } = detector
  const folder = await folderFor(detector, scratch)
  const model = { id, path: file && join(exportsFolder, file), device: 'cpu' }
  const vision = new Vision(new Weights(() => folder))
  const script = join(import.meta.dirname, 'support/reference_detectors.py')
  const child = spawn(python, [script, entryOf(id).family, join(folder, id), model.path ?? ''], {
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()

  async function ours({ image: name, expression }) {
    const image = { path: sharedData('sample/images', name), hash: name }
    const started = performance.now()
    const call = { model, image, concepts: [expression], template: '{concept}', minScore: MIN_SCORE }
    const { detections } = await vision.detect(call)
    return { ms: performance.now() - started, best: detections[0]?.score ?? 0, boxes: detections.length }
  }

  async function theirs({ image, expression: phrase }) {
    child.stdin.write(`${JSON.stringify({ path: sharedData('sample/images', image), phrase, minScore: MIN_SCORE })}\n`)
    let line = ''
    while (!line.startsWith('{')) line = (await lines.next()).value
    return JSON.parse(line)
  }

  /** One side answers all of an image's expressions, and then the other. */
  async function takeTurns(expressions) {
    const turns = [[], []]
    for (const [side, ask] of [ours, theirs].entries()) {
      for (const sample of expressions) turns[side].push(await ask(sample))
      await sleep(SETTLE_MS)
    }
    return turns[0].map((our, at) => ({
      boxes: our.boxes,
      ours: our.ms,
      theirs: turns[1][at].ms,
      gap: Math.abs(our.best - turns[1][at].best),
    }))
  }

  const [warmUp, ...byImage] = Object.values(Object.groupBy(samples, ({ image }) => image))
  await takeTurns(warmUp.slice(0, 2))
  const timed = []
  for (const expressions of byImage.filter((_, index) => index % every === 0)) timed.push(await takeTurns(expressions))
  child.stdin.end()
  await vision.stop()

  const [firsts, all] = [timed.map(([first]) => first), timed.flat()]
  const medians = (turns) =>
    ['ours', 'theirs'].map((side) => median(turns.map((turn) => turn[side])).toFixed(0)).join(' against ')
  const total = (side) => all.reduce((sum, turn) => sum + turn[side], 0)
  console.log(
    `${id} (${file ? 'random' : 'real'} weights), ${all.length} expressions of ${timed.length} images\n` +
      `  a new image: ${medians(firsts)} ms; turn by turn, ${median(firsts.map((turn) => turn.ours / turn.theirs)).toFixed(2)} times Python's time\n` +
      `  a further expression: ${medians(timed.flatMap((turns) => turns.slice(1)))} ms\n` +
      `  all expressions: ${(total('theirs') / total('ours')).toFixed(2)} times Python's throughput\n` +
      `  ${median(all.map(({ boxes }) => boxes))} boxes an answer; gap between the two best scores: ${median(all.map(({ gap }) => gap)).toFixed(4)}`,
  )
}

if (!python || !hasSharedData) console.log('Skipped: this needs the sample, and BENCH_PYTHON. See docs/development.md.')
else {
  const samples = readFileSync(sharedData('sample/samples.jsonl'), 'utf8').trim().split('\n').map(JSON.parse)
  const scratch = mkdtempSync(join(tmpdir(), 'groundscope-bench-'))
  for (const detector of DETECTORS.filter(({ id }) => !only || only.split(',').includes(id))) {
    if (!detector.file || (exportsFolder && existsSync(join(exportsFolder, detector.file))))
      await measure(detector, samples, scratch)
    else console.log(`${detector.id}: skipped, as BENCH_EXPORTS has no ${detector.file}`)
  }
  rmSync(scratch, { recursive: true })
}
