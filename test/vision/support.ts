import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect } from 'vitest'
import { installedPath } from '../../src/engine/installation.ts'
import { Vision } from '../../src/engine/vision/vision.ts'
import { defaultModelsFolder, Weights } from '../../src/engine/weights/weights.ts'

export const fixturePath = (...parts) => join(import.meta.dirname, '../fixtures/vision', ...parts)

export const fixture = (name) => JSON.parse(readFileSync(fixturePath(name), 'utf8'))

/** 600 x 400. A picture with another hash counts as not yet seen. */
export const coffee = (hash = 'coffee') => ({ path: installedPath('resources', 'demo', 'coffee.jpg'), hash })

/** A worker for this file's tests, with the model's real weights. */
export function realModel(id) {
  const weights = new Weights(defaultModelsFolder)
  const vision = new Vision(weights)
  beforeAll(() => weights.ensure(id))
  afterAll(() => vision.stop())
  return { vision, model: { id, device: 'cpu' }, folder: weights.folderOf(id) }
}

export function expectNear(actual, expected, tolerance) {
  const [got, wanted] = [[actual].flat(3), [expected].flat(3)]
  expect(got).toHaveLength(wanted.length)
  expect(Math.max(...got.map((value, index) => Math.abs(value - wanted[index])))).toBeLessThanOrEqual(tolerance)
}
