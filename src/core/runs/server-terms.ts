import { sameServer, selectorOf } from '../config/roles.ts'
import { CHAT_ROLES, type ChatRole, type RoleSettings } from '../config/settings.ts'

/** What the workspace has saved about a server. */
export interface ServerTerms {
  baseUrl: string
  concurrency: number
  prices: readonly { model: string; input: number; output: number }[]
}

/** To spread into a role: empty where no price is saved. */
export function priceOf(server: ServerTerms | undefined, model: string | undefined): Pick<RoleSettings, 'price'> {
  const saved = server?.prices.find((price) => price.model === model)
  return saved ? { price: { input: saved.input, output: saved.output } } : {}
}

/** Gives each role the saved price and concurrency of its server where it has none, or with `reprices` in any case the price. */
export function withSavedTerms<Roles extends Record<ChatRole, RoleSettings>>(
  settings: Roles,
  servers: readonly ServerTerms[],
  { reprices = false } = {},
): Roles {
  const next = { ...settings }
  for (const name of CHAT_ROLES) {
    const role = name === 'selector' ? selectorOf(next) : next[name]
    const server = servers.find(({ baseUrl }) => sameServer(baseUrl, role.baseUrl))
    if (!server) continue
    next[name] = {
      ...next[name],
      ...(role.concurrency === undefined && { concurrency: server.concurrency }),
      ...((!role.price || (reprices && next[name].price)) && priceOf(server, role.model)),
    }
  }
  return next
}
