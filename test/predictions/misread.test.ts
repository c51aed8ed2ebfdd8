import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { describe, expect, onTestFinished, test } from 'vitest'
import { seededRandom } from '../../src/core/random.ts'
import { importDataset } from '../../src/engine/datasets/import-dataset.ts'
import { importPredictions } from '../../src/engine/datasets/predictions/import-predictions.ts'
import { desk, jsonl, quietly } from '../datasets/support.ts'
import { startAgent } from '../support/agent-server.ts'
import { scratchEngine } from '../support/engine.ts'
import { startModelServer } from '../support/model-server.ts'
import { finishRun } from '../support/seed.ts'
import { hasSharedData, sharedData } from '../support/shared-data.ts'

const SAMPLES = 60

/** Each expression is the number of its sample. Three in a row mean one object, as in RefCOCO. */
async function scene(width = 640, height = 480) {
  const user = desk()
  const { context, api } = scratchEngine(user.workspace)
  const random = seededRandom(1)
  const objects = Array.from({ length: SAMPLES / 3 }, () => {
    const [x, y] = [random() * 0.5, random() * 0.5]
    return [x * width, y * height, (x + 0.2 + random() * 0.3) * width, (y + 0.2 + random() * 0.3) * height].map(
      Math.round,
    )
  })
  const truths = objects.flatMap((box) => [box, box, box])
  await sharp({ create: { width, height, channels: 3, background: '#468' } }).toFile(join(user.folder, 'a.jpg'))
  const rows = truths.map((bbox_xyxy, id) => ({ id, image: 'a.jpg', expression: `${id}`, bbox_xyxy, width, height }))
  await importDataset(context.db, { name: 'cups', paths: [user.write('d.jsonl', jsonl(rows))] }, quietly)
  const imported = (rowOf, rules) => {
    const path = user.write('p.jsonl', jsonl(truths.map((box, id) => ({ id, ...rowOf(box) }))))
    return importPredictions(context.db, { dataset: 'cups', name: `${random()}`, path, ...rules }, quietly)
  }
  async function served(method, rowOf, rules = {}) {
    const agent = await startAgent(({ query }) => rowOf(truths[query]))
    const server = await startModelServer()
    onTestFinished(() => void [agent.close(), server.close()])
    server.intercept = ({ prompt }) => rowOf(truths[/\d+/.exec(prompt)[0]]).text
    const patch =
      method === 'agent'
        ? { agent: { ...agent.agent, ...rules } }
        : { captioner: server.config.captioner, direct: rules }
    const runId = await finishRun(context, { name: `${random()}`, patches: [{ method, ...patch }] })
    const resume = (change) => context.runner.finish(runId, [{ [method]: change }]).then(() => api.runs.get({ runId }))
    return {
      run: await api.runs.get({ runId }),
      runId,
      resume,
      asked: () => agent.requests.length + server.calls.length,
    }
  }
  return { api, imported, served }
}

const xywh = ([x1, y1, x2, y2]) => [x1, y1, x2 - x1, y2 - y1]
const thousandths = (box) => box.map((value, side) => Math.round((1000 * value) / (side % 2 ? 480 : 640)))
const yFirst = ([x1, y1, x2, y2]) => [y1, x1, y2, x2]
const said = (numbers) => ({ text: JSON.stringify(numbers) })

test.each([
  ['pixels:xywh', (box) => ({ bbox_xyxy: xywh(box) })],
  ['pixels:xyxy', (box) => ({ bbox_xywh: box })],
  ['0-1000:xyxy', (box) => ({ bbox_xyxy: thousandths(box), steps: [{ name: 'a', boxes: [thousandths(box)] }] })],
])('fields that are really %s are refused, and can be read so or kept', async (box, rowOf) => {
  const { api, imported } = await scene()
  const { problem } = await imported(rowOf).catch((error) => error)
  expect(problem).toMatchObject({ code: 'misread', better: { box, accuracy: 1 } })
  expect(problem.own.examples[0].truth).toEqual(problem.better.examples[0].truth)
  expect(await api.runs.list()).toEqual([])
  const { runId, correct } = await imported(rowOf, { box })
  expect(correct).toBe(SAMPLES)
  const { prediction, trace } = (await api.traces.get({ runId, sampleId: 1 })).result
  expect(trace?.steps[0].boxes[0].box ?? prediction[0]).toEqual(prediction[0])
  expect((await imported(rowOf, { keepBox: true })).correct).toBeLessThan(SAMPLES * 0.7)
})

test('in a file with boxes in text too, the convention is for the text alone', async () => {
  const mixed = (box) => (box[0] % 2 ? { bbox_xyxy: box } : said(thousandths(box)))
  expect((await (await scene()).imported(mixed, { box: '0-1000:xyxy' })).correct).toBe(SAMPLES)
})

test.each([
  ['direct', 'pixels:xyxy', said],
  ['direct', '0-1000:yxyx', (box) => said(yFirst(thousandths(box)))],
  ['agent', '0-1000:xyxy', (box) => ({ bbox_xyxy: thousandths(box) })],
  ['agent', 'pixels:xywh', (box) => said(xywh(box))],
])('a run of the method %s pauses on answers in %s, and reads them again for nothing', async (method, box, rowOf) => {
  const { api, served } = await scene()
  const { run, runId, resume, asked } = await served(method, rowOf)
  expect(run).toMatchObject({ status: 'paused', pauseProblem: { code: 'misread', section: method, better: { box } } })
  expect(asked()).toBeLessThanOrEqual(30)
  expect((await api.analysis.report({ runId })).caveats.map(({ label }) => label)).toContain('misread')
  expect(await resume({})).toMatchObject({ status: 'paused', finished: run.finished })
  expect(await resume({ box })).toMatchObject({
    status: 'done',
    correct: SAMPLES,
    spent: { calls: SAMPLES },
    saved: { calls: 0 },
  })
  expect(asked()).toBe(SAMPLES)
  await expect(resume({ box: 'llava' })).rejects.toThrow('would alter the results')
})

test('a run can keep its convention', async () => {
  const { resume } = await (await scene()).served('direct', said)
  expect(await resume({ keepBox: true })).toMatchObject({ status: 'done', finished: SAMPLES, pauseReason: null })
})

test.each([
  ['chosen', (box) => ({ text: `[{"box": [${box}]}, {"box": [0, 0, 9, 9]}]` })],
  ['chosen', ([x1, y1, x2, y2]) => said([x1, y1, x2, y2 + 400])],
  ['unreadable', (box) => ({ text: `<think>Perhaps [${box}]? No.</think>It is not there.` })],
  ['rejected', () => said([])],
])('an import, the direct method and an agent read one reply alike (%s, %#)', async (outcome, rowOf) => {
  const { api, imported, served } = await scene()
  const rules = { box: 'pixels:xyxy', keepBox: true }
  const results = []
  for (const { runId } of [
    await imported(rowOf, rules),
    await served('direct', rowOf, rules),
    await served('agent', rowOf, rules),
  ]) {
    const { outcome, prediction } = (await api.traces.get({ runId, sampleId: 1 })).result
    results.push({ outcome, prediction })
  }
  expect(results).toEqual(Array(3).fill({ ...results[0], outcome }))
})

test("a model's pixels are those of the copy that it was sent", async () => {
  const inCopy = (box) => said(box.map((value) => value * 0.4))
  const { run } = await (await scene(2560, 1920)).served('direct', inCopy, { box: 'pixels:xyxy' })
  expect(run).toMatchObject({ status: 'done', correct: SAMPLES })
})

describe.skipIf(!hasSharedData)('on real logs', () => {
  test.each([
    ['original-model', 653],
    ['qwen2.5-vl-7b-grpo-rec-lora-checkpoint-5000', 1818],
  ])("%s imports as it is, with its publisher's count", async (folder, correct) => {
    const user = desk()
    await user.import(sharedData('splits/refcoco_val.json'))
    expect(await user.predict(sharedData('checkpoints', folder, 'rec_results_refcoco_val.json'))).toMatchObject({
      total: 2000,
      correct,
    })
  })

  test("a weak model's boxes under the wrong field are still found out", async () => {
    const user = desk()
    await user.import(sharedData('predictions/refcoco_testA_refs.jsonl'))
    const path = user.write(
      'p.jsonl',
      readFileSync(sharedData('predictions/llava.jsonl'), 'utf8').replaceAll('xyxy', 'xywh'),
    )
    await expect(user.predict(path)).rejects.toMatchObject({ problem: { better: { box: 'pixels:xyxy' } } })
    expect((await user.predict(path, { box: 'pixels:xyxy' })).correct).toBe(966)
  })
})
