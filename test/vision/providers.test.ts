import { expect, test } from 'vitest'
import { InputError } from '../../src/core/errors.ts'

// The runtime reads this as it loads, which here is outside a worker.
process.env.ORT_DISABLE_TELEMETRY = '1'
const { chooseProvider } = await import('../../src/engine/models/vision/runtime/providers.ts')

test('auto settles on a provider that also works by name', async () => {
  const { provider, passedOver } = await chooseProvider('auto')
  expect(await chooseProvider(provider)).toEqual({ provider, passedOver: [] })
  for (const failed of passedOver) await expect(chooseProvider(failed.provider)).rejects.toThrow(/cannot run here/)
})

test("another platform's provider is an error that says what it needs", async () => {
  const [device, needs] = process.platform === 'win32' ? ['coreml', /needs macOS/] : ['directml', /needs Windows/]
  await expect(chooseProvider(device)).rejects.toThrow(InputError)
  await expect(chooseProvider(device)).rejects.toThrow(needs)
})
