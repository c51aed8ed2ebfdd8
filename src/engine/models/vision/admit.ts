import { InputError } from '../../../core/errors.ts'
import type { ModelChoice, ProviderReport } from './calls.ts'
import { type Provider, reasonIn } from './runtime/providers.ts'
import { disagreement, type Measurement } from './self-tests.ts'

/** CUDA and DirectML have no kernel for our 8-bit product, and would hand every layer to the CPU and back. */
const EIGHT_BITS = '8-bit weights run fastest on the CPU'

/**
 * The provider for a model: the one offered, if it gives the CPU's numbers on the model's own graphs. Otherwise `auto`
 * takes the CPU, and a named device is refused.
 */
export async function admit(
  { id, device = 'auto', precision }: ModelChoice,
  offered: ProviderReport,
  testOn: (provider: Provider) => Promise<Measurement[]>,
): Promise<ProviderReport> {
  const { provider } = offered
  if (provider === 'cpu') return { provider, passedOver: [] }
  const passOver = (reason: string): ProviderReport => ({ provider: 'cpu', passedOver: [{ provider, reason }] })
  if (device === 'auto' && precision === 'int8') return passOver(EIGHT_BITS)
  const onCpu = await testOn('cpu')
  const reason = await testOn(provider).then((onDevice) => disagreement(onCpu, onDevice, 'the CPU'), reasonIn)
  if (reason === null) return { provider, passedOver: [] }
  if (device === 'auto') return passOver(reason)
  throw new InputError(`The device "${device}" does not compute ${id} rightly: ${reason}.`, {
    code: 'device-unusable',
    device,
  })
}
