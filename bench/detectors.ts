// Each detector from file to boxes, taking turns with the same ONNX file under Python. docs/development.md has the set-up.
import { spawn } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { Vision } from '../src/engine/vision/vision.ts'
import { entryOf } from '../src/engine/weights/catalogue.ts'
import { defaultModelsFolder, Weights } from '../src/engine/weights/weights.ts'
import { hasSharedData, sharedData } from '../test/support/shared-data.ts'

const { BENCH_PYTHON: python, BENCH_EXPORTS: exportsFolder, BENCH_DETECTORS: only } = process.env
const MIN_SCORE = 0.05
/** Python's threads spin for a while after a call, and would slow the next turn. */
const SETTLE_MS = 60

/** Slow detectors get fewer of the sample's images. */
const DETECTORS = [
  { id: 'owlvit-base-patch32', images: 15 },
  { id: 'yolo-world-v2-s', file: 'ultralytics.onnx', images: 15 },
  { id: 'owlv2-base-patch16-ensemble', file: 'owlv2.onnx', images: 3 },
  { id: 'grounding-dino-tiny', file: 'grounding-dino.onnx', images: 3 },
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
  const { id, file, images } = detector
  const folder = await folderFor(detector, scratch)
  const model = { id, path: file && join(exportsFolder, file), device: 'cpu' }
  const vision = new Vision(new Weights(() => folder))
  const script = join(import.meta.dirname, 'support/reference_detectors.py')
  const child = spawn(python, [script, entryOf(id).family, join(folder, id), model.path ?? ''], {
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()

  async function takeTurns({ image, expression: phrase }) {
    const path = sharedData('sample/images', image)
    const started = performance.now()
    const call = {
      model,
      picture: { path, hash: image },
      concepts: [phrase],
      template: '{concept}',
      minScore: MIN_SCORE,
    }
    const { detections } = await vision.detect(call)
    const ours = performance.now() - started
    child.stdin.write(`${JSON.stringify({ path, phrase, minScore: MIN_SCORE })}\n`)
    let line = ''
    while (!line.startsWith('{')) line = (await lines.next()).value
    const { ms, best } = JSON.parse(line)
    await sleep(SETTLE_MS)
    return { ours, theirs: ms, gap: Math.abs(best - (detections[0]?.score ?? 0)) }
  }

  const byImage = Object.values(Object.groupBy(samples, ({ image }) => image))
  await takeTurns(byImage.at(-1)[0])
  const [firsts, seconds] = [[], []]
  for (const [first, second] of byImage.filter(({ length }) => length > 1).slice(0, images)) {
    firsts.push(await takeTurns(first))
    seconds.push(await takeTurns(second))
  }
  child.stdin.end()
  await vision.stop()

  const [ours, theirs] = ['ours', 'theirs'].map((side) => {
    const [first, further] = [firsts, seconds].map((turns) => median(turns.map((turn) => turn[side])))
    return { first, further, whole: byImage.length * first + (samples.length - byImage.length) * further }
  })
  const ratio = median(firsts.map((turn) => turn.ours / turn.theirs))
  console.log(
    `${id} (${file ? 'random' : 'real'} weights), medians over ${images} images\n` +
      `  a new image: ${ours.first.toFixed(0)} ms against Python's ${theirs.first.toFixed(0)}; turn by turn, ${ratio.toFixed(2)} times its time\n` +
      `  a further expression: ${ours.further.toFixed(0)} ms against ${theirs.further.toFixed(0)}\n` +
      `  at those times, ${(theirs.whole / ours.whole).toFixed(1)} times its throughput on ${samples.length} expressions of ${byImage.length} images\n` +
      `  gap between the two best scores: ${median(firsts.map(({ gap }) => gap)).toFixed(4)}`,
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
