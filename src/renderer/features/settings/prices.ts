import type { Server } from '../../../contract/servers.ts'
import type { RoleSettings } from '../../../core/agent/settings.ts'

/** To spread into a role: empty where no price is saved. */
export function priceOf(server: Server | undefined, model: string | undefined): Pick<RoleSettings, 'price'> {
  const saved = server?.prices.find((price) => price.model === model)
  return saved ? { price: { input: saved.input, output: saved.output } } : {}
}
