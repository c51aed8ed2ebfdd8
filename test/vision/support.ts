import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { installedPath } from '../../src/engine/installation.ts'
import { Vision } from '../../src/engine/models/vision/vision.ts'
import { entryOf } from '../../src/engine/models/weights/catalogue.ts'
import { defaultModelsFolder, Weights } from '../../src/engine/models/weights/weights.ts'
import { scratchFolder } from '../support/scratch.ts'

export const fixturePath = (...parts) => join(import.meta.dirname, '../fixtures/vision', ...parts)

export const fixture = (name) => JSON.parse(readFileSync(fixturePath(name), 'utf8'))

/** 600 x 400. An image with another hash counts as not yet seen. */
export const coffee = (hash = 'coffee') => ({ path: installedPath('resources', 'demo', 'coffee.jpg'), hash })

/** A worker for this file's tests, with the model's real weights. */
export function realModel(id) {
  const weights = new Weights(defaultModelsFolder)
  const vision = new Vision(weights)
  beforeAll(() => weights.ensure(id))
  afterAll(() => vision.stop())
  return { vision, model: { id, device: 'cpu' }, folder: weights.folderOf(id) }
}

/** A detector with its real tokenizer, and a random-weight export given as the user's own. */
export async function withExport(id, name, from = fixturePath()) {
  const entry = entryOf(id)
  const files = entry.files.filter((file) => !file.name.endsWith('.onnx') && file !== entry.files[0])
  const shared = new Weights(defaultModelsFolder, [{ ...entry, files }])
  await shared.ensure(id)
  const folder = scratchFolder()
  mkdirSync(join(folder, id))
  for (const file of files) copyFileSync(join(shared.folderOf(id), file.name), join(folder, id, file.name))
  const unpack = (packed, to) => writeFileSync(to, gunzipSync(readFileSync(join(from, `${packed}.onnx.gz`))))
  const path = join(folder, 'own.onnx')
  unpack(name, path)
  unpack('clip-text', join(folder, id, 'text_model.onnx'))
  const vision = new Vision(new Weights(() => folder))
  onTestFinished(() => vision.stop())
  const model = { id, path, device: 'cpu' }
  const detect = (concepts, device = 'cpu') =>
    vision.detect({ model: { ...model, device }, image: coffee(), concepts, template: '{concept}', minScore: 0 })
  return { detect, model }
}

export function expectNear(actual, expected, tolerance) {
  const [got, wanted] = [[actual].flat(3), [expected].flat(3)]
  expect(got).toHaveLength(wanted.length)
  expect(Math.max(...got.map((value, index) => Math.abs(value - wanted[index])))).toBeLessThanOrEqual(tolerance)
}
