import type { Server, ServerDraft } from '../../contract/servers.ts'
import { InputError, messageOf } from '../../core/errors.ts'
import type { Services } from '../services.ts'
import { canonicalAddress, type Keys, type StoredKey } from './keys.ts'

type Store = Pick<Services, 'db' | 'keys'>
type Row = Omit<Server, 'prices' | 'models' | 'keyProblem'> & { prices: string; models: string }

export function listServers({ db, keys }: Store): Server[] {
  return db
    .prepare<[], Row>(
      `SELECT id, name, base_url AS baseUrl, key_source AS keySource, key_variable AS keyVariable, concurrency, prices,
       models, tested_model AS testedModel FROM servers ORDER BY id`,
    )
    .all()
    .map((row) => ({
      ...row,
      prices: JSON.parse(row.prices),
      models: JSON.parse(row.models),
      keyProblem: keyProblem(keys, row.baseUrl),
    }))
}

function keyProblem(keys: Keys, baseUrl: string): string | null {
  try {
    keys.check({ baseUrl })
    return null
  } catch (error) {
    return messageOf(error)
  }
}

export function findServer(store: Store, id: number): Server {
  const server = listServers(store).find((candidate) => candidate.id === id)
  if (!server) throw new InputError('That server is no longer saved.')
  return server
}

/** Adds a server, or changes the one with this id. Returns its id. */
export async function saveServer(store: Store, draft: ServerDraft, id?: number): Promise<number> {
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
    const key = sealed ?? keyToStore(keys, address, draft.key)
    const stays = before?.baseUrl === address
    if (before && !(stays && key.source === 'memory')) keys.forget(before.baseUrl)
    if (typed && key.source === 'memory') keys.hold(address, typed)
    const { lastInsertRowid } = db
      .prepare(
        `REPLACE INTO servers (id, name, base_url, key_source, key_variable, encrypted_key, concurrency, prices, models, tested_model)
         VALUES (:id, :name, :address, :source, :variable, :encrypted, :concurrency, :prices, :models, :testedModel)`,
      )
      .run({
        ...{ id: id ?? null, name, address, concurrency, ...key },
        prices: JSON.stringify(prices),
        models: JSON.stringify(stays ? before.models : []),
        testedModel: stays ? before.testedModel : null,
      })
    return Number(lastInsertRowid)
  }
  return db.transaction(save).immediate()
}

function keyToStore(keys: Keys, address: string, key: ServerDraft['key']): StoredKey {
  if (key.source !== 'typed')
    return { source: key.source, variable: key.source === 'environment' ? key.variable : null, encrypted: null }
  const kept = keys.storedFor(address)
  if (kept?.source === 'encrypted' || kept?.source === 'memory') return kept
  throw new InputError('Enter the key. A saved key stays with the address that it was saved for.')
}

export function deleteServer(store: Store, id: number): void {
  store.keys.forget(findServer(store, id).baseUrl)
  store.db.prepare('DELETE FROM servers WHERE id = ?').run(id)
}
