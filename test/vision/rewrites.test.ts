import { readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { Tensor } from 'onnxruntime-node'
import { expect, onTestFinished, test } from 'vitest'
import { loadChecked } from '../../src/engine/models/vision/rewrites/check.ts'
import { sampleInOneKernel } from '../../src/engine/models/vision/rewrites/deformable-attention.ts'
import { fuseAttention } from '../../src/engine/models/vision/rewrites/fused-attention.ts'
import { projectOnTheTextSide } from '../../src/engine/models/vision/rewrites/two-way-attention.ts'
import {
  foldTextIntoClassifier,
  mixBeforeEnlarging,
  spellOutSoftmax,
} from '../../src/engine/models/vision/rewrites/yolo-layers.ts'
import { Export } from '../../src/engine/models/vision/runtime/export.ts'
import { Graphs } from '../../src/engine/models/vision/runtime/graphs.ts'
import { float32, indices, int64 } from '../../src/engine/models/vision/runtime/tensors.ts'
import { scratchFolder } from '../support/scratch.ts'
import { expectNear, fixturePath } from './support.ts'

const waves = (...shape) =>
  float32(
    new Float32Array(shape.reduce((a, b) => a * b)).map((_, at) => Math.sin(at / 7) * Math.cos(at / 9001)),
    shape,
  )
const ones = (length) => int64(new Array(length).fill(1), [1, length])

const OWL = {
  image: { pixel_values: waves(1, 3, 960, 960) },
  text: { input_ids: int64(indices(16, 500), [1, 16]), attention_mask: ones(16) },
}
const DINO = {
  image: {
    pixel_values: waves(1, 3, 800, 800),
    pixel_mask: new Tensor(new BigInt64Array(640_000).fill(1n), [1, 800, 800]),
  },
  text: { input_ids: int64([101, 2417, 2452, 1012, 102], [1, 5]), token_type_ids: ones(5), attention_mask: ones(5) },
}
const yolo = (name) => ({ image: { images: waves(1, 3, 640, 640) }, text: { [name]: waves(1, 3, 512) } })

function unpacked(name) {
  const path = join(scratchFolder(), 'model.onnx')
  writeFileSync(path, gunzipSync(readFileSync(fixturePath(`${name}.onnx.gz`))))
  return path
}

async function run(name, { image, text }, rewrites) {
  const model = await Export.read(unpacked(name))
  const graphs = new Graphs('', 'cpu', true)
  onTestFinished(() => graphs.release())
  const names = model.file.outputs.map((output) => output.name)
  const before = model.file.between([], names)
  const parts = await model.cut(graphs, 'test', Object.keys(image), names, rewrites)
  const after = new Set(model.file.between([], names))
  const outputs = await parts.join({ ...(await parts.image(image)), ...(await parts.text(text)) })
  const values = names.flatMap((output) => [...outputs[output].data].filter(Number.isFinite))
  return { values, gone: before.filter((node) => !after.has(node)).map(({ operator }) => operator) }
}

test.each([
  ['owlv2', fuseAttention, OWL, 'Softmax', 1],
  ['grounding-dino', sampleInOneKernel, DINO, 'GridSample', 8],
  ['grounding-dino', projectOnTheTextSide, DINO, 'MatMul', 12],
  ['yolo-s-layout', mixBeforeEnlarging, yolo('txt_feats'), 'Resize', 1],
  ['yolo-s-layout', foldTextIntoClassifier, yolo('txt_feats'), 'Conv', 1],
  ['yolo-xl-layout', foldTextIntoClassifier, yolo('text_features'), 'Conv', 1],
  ['yolo-s-layout', spellOutSoftmax, yolo('txt_feats'), 'Softmax', 1],
])('in %s, %o finds its layers and keeps the outputs', async (name, rewrite, inputs, slow, count) => {
  const [plain, rewritten] = [await run(name, inputs, []), await run(name, inputs, [rewrite])]
  expect(rewritten.gone.filter((operator) => operator === slow)).toHaveLength(count)
  expectNear(rewritten.values, plain.values, 2e-4)
})

test('a rewrite leaves a model without its layer as it is', async () => {
  const others = [sampleInOneKernel, projectOnTheTextSide, mixBeforeEnlarging, foldTextIntoClassifier, spellOutSoftmax]
  expect((await run('owlv2', OWL, others)).gone).toEqual([])
})

/** Loads one file again and again, and tells which graphs each time took. */
function checking(rewrite) {
  const path = unpacked('yolo-s-layout')
  const { image, text } = yolo('txt_feats')
  const probe = async (parts) => {
    const [scores] = Object.values(await parts.join({ ...(await parts.image(image)), ...(await parts.text(text)) }))
    return [{ name: 'the mean', value: scores.data.reduce((a, b) => a + b) / scores.size, tolerance: 0.1 }]
  }
  return async () => {
    const loads = []
    const load = async (graphs) => {
      loads.push(graphs.rewriting.isAllowed ? 'rewritten' : 'plain')
      onTestFinished(() => graphs.release())
      const file = await Export.read(path)
      return { graphs, model: await file.cut(graphs, 'test', ['images'], [file.file.outputs[0].name], [rewrite]) }
    }
    const call = { folder: dirname(path), model: { id: 'yolo-world-v2-s', path } }
    return { loads, notes: (await loadChecked(call, load, probe)).notes }
  }
}

const replacingSoftmax = (operator) => (graph) => {
  for (const { reads, writes } of graph.all('Softmax')) graph.replace(writes[0], graph.add(operator, reads))
}

test('a rewrite is compared with the plain graph once', async () => {
  const load = checking(spellOutSoftmax)
  expect(await load()).toEqual({ loads: ['rewritten', 'plain', 'rewritten'] })
  expect(await load()).toEqual({ loads: ['rewritten'] })
})

test('a rewrite that changes the outputs gives way to the plain graph, and says so', async () => {
  const load = checking(replacingSoftmax('Sigmoid'))
  const notes = [expect.stringMatching(/without rewritten layers: .* the mean is .*, where the plain graph has/)]
  expect(await load()).toEqual({ loads: ['rewritten', 'plain', 'plain'], notes })
  expect(await load()).toEqual({ loads: ['plain'], notes })
})

test('so does one that cannot be loaded', async () => {
  expect(await checking(replacingSoftmax('NoSuchOperator'))()).toEqual({
    loads: ['rewritten', 'plain'],
    notes: [expect.stringContaining('NoSuchOperator')],
  })
})
