import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { Tensor } from 'onnxruntime-node'
import { expect, onTestFinished, test } from 'vitest'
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

async function run(name, { image, text }, rewrites) {
  const path = join(scratchFolder(), 'model.onnx')
  writeFileSync(path, gunzipSync(readFileSync(fixturePath(`${name}.onnx.gz`))))
  const model = await Export.read(path)
  const graphs = new Graphs('', 'cpu')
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
