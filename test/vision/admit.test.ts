import { readFileSync } from 'node:fs'
import { beforeAll, expect, test } from 'vitest'
import { configFrom } from '../../src/core/runs/layers.ts'
import { installedPath } from '../../src/engine/installation.ts'
import { defaultModelsFolder, Weights } from '../../src/engine/models/weights/weights.ts'

// The runtime reads this as it loads, which here is outside a worker.
process.env.ORT_DISABLE_TELEMETRY = '1'
const { admit } = await import('../../src/engine/models/vision/admit.ts')
const { loadOwlVit } = await import('../../src/engine/models/vision/detectors/owlvit.ts')
const { testDetector } = await import('../../src/engine/models/vision/self-tests.ts')
const { Graphs } = await import('../../src/engine/models/vision/runtime/graphs.ts')
const { providerFor } = await import('../../src/engine/models/vision/runtime/providers.ts')

const id = 'owlvit-base-patch32'
const offered = { provider: 'directml', passedOver: [] }
const readings = {}

/** The real graphs on the CPU, computed as DirectML would: with `unidirectional` off. */
class NotCausal extends Graphs {
  bundled(name) {
    const graph = readFileSync(installedPath('models', 'graphs', `${name}.onnx`), 'latin1')
    return this.open(
      name,
      Buffer.from(graph.replaceAll('unidirectional\x18\x01', 'unidirectional\x18\x00'), 'latin1'),
      this.folder,
    )
  }
}

beforeAll(async () => {
  const weights = new Weights(defaultModelsFolder)
  await weights.ensure(id)
  for (const [name, Kind] of Object.entries({ right: Graphs, wrong: NotCausal })) {
    const graphs = new Kind(weights.folderOf(id), 'cpu')
    readings[name] = await testDetector(await loadOwlVit(graphs, { id }), { id })
    await graphs.release()
  }
})

const giving = (onDevice) => async (provider) => (provider === 'cpu' ? readings.right : onDevice())

test('a provider that ignores the causal mask is passed over, or refused by name', async () => {
  const wrong = giving(() => readings.wrong)
  expect(await admit({ id }, offered, wrong)).toEqual({
    provider: 'cpu',
    passedOver: [{ provider: 'directml', reason: expect.stringMatching(/logit of "cup" is .*where the CPU has/) }],
  })
  await expect(admit({ id, device: 'directml' }, offered, wrong)).rejects.toThrow(`does not compute ${id} rightly`)
  expect(['owlvit-text', 'owlvit-image'].map((graph) => providerFor(graph, 'directml'))).toEqual(['cpu', 'directml'])
})

test.each([
  ['directml', () => readings.right.map((reading) => ({ ...reading, value: reading.value + 0.01 }))],
  ['cpu', () => readings.right.map((reading) => ({ ...reading, value: Number.NaN }))],
  ['cpu', () => Promise.reject(new Error('out of memory'))],
])('rounding is forgiven, and no number or a failure is not: %s (%#)', async (provider, onDevice) => {
  expect((await admit({ id }, offered, giving(onDevice))).provider).toBe(provider)
})

test('auto keeps 8 bits on the CPU, and gives a GPU 32', async () => {
  const right = giving(() => readings.right)
  expect((await admit({ id, precision: 'int8' }, offered, right)).provider).toBe('cpu')

  const { withFastestPrecision } = await import('../../src/engine/runs/models-for.ts')
  const precisionOn = async (provider, settings = {}) => {
    const vision = { admit: (model) => admit(model, { provider, passedOver: [] }, right) }
    return (await withFastestPrecision({ vision }, configFrom({ base: settings }))).settings.precision
  }
  expect(await precisionOn('cuda')).toBe('fp32')
  expect(await precisionOn('cpu')).toBeUndefined()
  expect(await precisionOn('cuda', { precision: 'int8' })).toBe('int8')
})
