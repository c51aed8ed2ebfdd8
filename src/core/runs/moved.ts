import { CHAT_ROLES, type Settings } from '../config/settings.ts'
import { InputError } from '../errors.ts'
import { resolveConfig } from '../methods/resolve-config.ts'
import { parseSettings } from '../methods/schema.ts'
import { addressesOf, recordOf } from './record.ts'

export interface Move {
  from: string
  to: string
}

const trimmed = (url: string): string => url.replace(/\/+$/, '')

/** A move may name the start of an address, such as its host and port. */
function movedAddress(url: string, moves: readonly Move[]): string | undefined {
  const move = moves.find(({ from }) => `${trimmed(url)}/`.startsWith(`${trimmed(from)}/`))
  return move && trimmed(move.to) + url.slice(trimmed(move.from).length)
}

/** Each moved server keeps its first address as its identity, and so its stored calls. */
export function withMovedServers(settings: Settings, moves: readonly Move[]): Settings {
  const config = resolveConfig(settings)
  const addresses = addressesOf(recordOf(config))
  // The same command may be given again after the move.
  const isKnown = (url: string): boolean => addresses.some((address) => movedAddress(address, [{ from: url, to: url }]))
  const unknown = moves.find(({ from, to }) => !isKnown(from) && !isKnown(to))
  if (unknown)
    throw new InputError(`This run calls no server at ${unknown.from}. It calls: ${addresses.join(', ') || 'none'}.`)

  const moved: Record<string, unknown> = { ...settings }
  for (const role of CHAT_ROLES) {
    const baseUrl = settings[role].baseUrl && movedAddress(settings[role].baseUrl, moves)
    if (baseUrl) moved[role] = { ...settings[role], baseUrl, identity: config[role].identity ?? config[role].baseUrl }
  }
  for (const part of ['detector', 'agent'] as const) {
    const { url, identity } = settings[part]
    const next = url && movedAddress(url, moves)
    if (next) moved[part] = { ...settings[part], url: next, identity: identity ?? url }
  }
  return parseSettings(moved)
}
