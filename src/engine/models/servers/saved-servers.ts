import type { Server, ServerDraft } from '../../../contract/servers.ts'
import type { Failure } from '../../../core/errors.ts'
import { failureOf, InputError } from '../../../core/errors.ts'
import type { Database } from '../../store/database.ts'
import type { StoredKey } from '../../store/servers.ts'
import { putServer, removeServer, storedKey, storedServers } from '../../store/servers.ts'
import { write } from '../../store/write.ts'
import { canonicalAddress, type Keys } from './keys.ts'

export interface ServerStore {
  db: Database
  keys: Keys
}

export function listServers({ db, keys }: ServerStore): Server[] {
  return storedServers(db).map((server) => {
    const keyFailure = whyNoKey(keys, server.baseUrl)
    return { ...server, keyProblem: keyFailure?.message ?? null, keyFailure }
  })
}

function whyNoKey(keys: Keys, baseUrl: string): Failure | null {
  try {
    keys.check({ baseUrl })
    return null
  } catch (error) {
    return failureOf(error)
  }
}

export function findServer(store: ServerStore, id: number): Server {
  const server = listServers(store).find((candidate) => candidate.id === id)
  if (!server) throw new InputError('That server is no longer saved.')
  return server
}

/** Adds a server, or changes the one with this id. Returns its id. */
export async function saveServer(store: ServerStore, draft: ServerDraft, id?: number): Promise<number> {
  const { db, keys } = store
  const { name, concurrency, prices } = draft
  const address = canonicalAddress(draft.baseUrl)
  if (address.endsWith('/chat/completions'))
    throw new InputError('Give the address without /chat/completions, which Groundscope adds.')
  const twice = prices.find(({ model }, index) => prices.findIndex((price) => price.model === model) < index)
  if (twice) throw new InputError(`"${twice.model}" has two prices.`)
  const typed = draft.key.source === 'typed' ? draft.key.value : undefined
  const sealed = typed ? await keys.seal(typed) : undefined

  const save = (): number => {
    const before = id === undefined ? undefined : findServer(store, id)
    for (const other of listServers(store).filter((server) => server.id !== id)) {
      if (other.name === name) throw new InputError(`A server named "${name}" is already saved.`)
      if (other.baseUrl === address) throw new InputError(`That address is already saved, as "${other.name}".`)
    }
    const key = sealed ?? keyToStore(db, address, draft.key)
    const stays = before?.baseUrl === address
    if (before && !(stays && key.source === 'memory')) keys.forget(before.baseUrl)
    if (typed && key.source === 'memory') keys.hold(address, typed)
    const learnt = stays
      ? { models: before.models, testedModel: before.testedModel }
      : { models: [], testedModel: null }
    return putServer(db, { name, baseUrl: address, concurrency, prices, ...learnt }, key, id ?? null)
  }
  return write(db, save)
}

function keyToStore(db: Database, address: string, key: ServerDraft['key']): StoredKey {
  if (key.source !== 'typed')
    return { source: key.source, variable: key.source === 'environment' ? key.variable : null, encrypted: null }
  const kept = storedKey(db, address)
  if (kept?.source === 'encrypted' || kept?.source === 'memory') return kept
  throw new InputError('Enter the key. A saved key stays with the address that it was saved for.')
}

export function deleteServer(store: ServerStore, id: number): Promise<void> {
  store.keys.forget(findServer(store, id).baseUrl)
  return write(store.db, () => removeServer(store.db, id))
}
