// The confidence that a model's answer gets, on the recorded boxes of four real models.

import { readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { fromXywh, fromXyxy, iou } from '../src/core/geometry/box.ts'
import { hasSharedData, sharedData } from '../test/support/shared-data.ts'
import { bandsOf, calibrationError, calibrationSvg } from './support/calibration.ts'
import { withConfidence } from './support/scratch-models.ts'

if (!hasSharedData) process.exit()

const rowsIn = (path) => readFileSync(path, 'utf8').trim().split('\n').map(JSON.parse)
const samples = ['sample', 'second-sample'].flatMap((folder) => {
  const rows = rowsIn(sharedData(folder, 'samples.jsonl'))
  const heldOut = folder === 'sample' ? [] : [...new Set(rows.map(({ image }) => image))].sort().slice(60)
  const pathOf = ({ image }) => sharedData(folder, 'images', basename(image))
  return rows.map((row) => ({ ...row, path: pathOf(row), isHeldOut: heldOut.includes(row.image) }))
})

/** The last three accuracies are those on all of RefCOCO testA. */
const MODELS = [
  ['A large model with marks', join(import.meta.dirname, 'support/large-model-boxes.jsonl'), 0.96],
  ['InternVL', sharedData('predictions', 'internvl.jsonl'), 0.89],
  ['Qwen2.5-VL', sharedData('predictions', 'qwen25vl.jsonl'), 0.9],
  ['LLaVA', sharedData('predictions', 'llava.jsonl'), 0.49],
].map(([name, path, accuracy]) => ({
  name,
  accuracy,
  boxes: new Map(rowsIn(path).map((row) => [row.id, row.bbox_xyxy])),
}))

const CASES = {
  'its accuracy given': (accuracy) => ({ confidence: { enabled: true, accuracy } }),
  'the same, and targets may be absent': (accuracy) => ({ confidence: { accuracy }, filter: { benchmark: false } }),
}

const results = []
await withConfidence(async (confidenceIn) => {
  for (const sample of samples.toSorted((a, b) => a.path.localeCompare(b.path)))
    for (const { name, accuracy, boxes } of MODELS.filter(({ boxes }) => boxes.get(sample.id))) {
      const box = fromXyxy(boxes.get(sample.id))
      const facts = { name, isHeldOut: sample.isHeldOut, correct: iou(box, fromXywh(sample.bbox_xywh)) > 0.5 }
      for (const [given, patchOf] of Object.entries(CASES))
        results.push({ ...facts, given, score: (await confidenceIn(sample, patchOf(accuracy), box)).value })
    }
})

const percent = (share) => (100 * share).toFixed(1)
function report(label, rows) {
  const mean = (of) => percent(rows.reduce((sum, row) => sum + of(row), 0) / rows.length)
  const error = percent(calibrationError(bandsOf(rows)))
  const low = rows.filter(({ score }) => score < 0.6)
  console.log(
    `  ${label}: ${rows.length} answers, ${mean(({ correct }) => correct)} right, ${mean(({ score }) => score)} claimed, error ${error}; under 60%: ${low.length}, of which ${low.filter(({ correct }) => correct).length} right`,
  )
  return bandsOf(rows)
}

const curves = Object.entries(Object.groupBy(results, ({ given }) => given)).map(([given, rows]) => {
  console.log(given)
  for (const [name, own] of Object.entries(Object.groupBy(rows, ({ name }) => name))) report(name, own)
  const halves = Object.groupBy(rows, ({ isHeldOut }) => (isHeldOut ? 'Held out' : 'Development'))
  return Object.fromEntries(['Development', 'Held out'].map((half) => [half, report(half, halves[half])]))
})
if (process.env.BENCH_CURVE) writeFileSync(process.env.BENCH_CURVE, await calibrationSvg(curves[0]))
