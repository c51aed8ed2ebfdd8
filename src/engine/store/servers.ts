import type { Server } from '../../contract/servers.ts'
import type { Database } from './database.ts'
import { prepared } from './database.ts'
import { readPreference } from './preferences.ts'

/** What the database holds of a key: never the key in the clear. */
export interface StoredKey {
  source: Server['keySource']
  variable: string | null
  encrypted: Uint8Array | null
}

export type StoredServer = Omit<Server, 'keyProblem' | 'keyFailure'>

export function storedServers(db: Database): StoredServer[] {
  return db
    .prepare<[], Omit<StoredServer, 'prices' | 'models' | 'seeingModel'> & { prices: string; models: string }>(
      `SELECT id, name, base_url AS baseUrl, key_source AS keySource, key_variable AS keyVariable, concurrency, prices,
       models, tested_model AS testedModel FROM servers ORDER BY id`,
    )
    .all()
    .map((row) => ({
      ...row,
      prices: JSON.parse(row.prices),
      models: JSON.parse(row.models),
      seeingModel: readPreference(db, `sees ${row.baseUrl}`) ?? null,
    }))
}

export function storedKey(db: Database, address: string): StoredKey | undefined {
  const sql =
    'SELECT key_source AS source, key_variable AS variable, encrypted_key AS encrypted FROM servers WHERE base_url = ?'
  return prepared<[string], StoredKey>(db, sql).get(address)
}

/** Returns its id, which is new unless given. */
export function putServer(
  db: Database,
  server: Omit<StoredServer, 'id' | 'keySource' | 'keyVariable' | 'seeingModel'>,
  key: StoredKey,
  id: number | null,
): number {
  const { lastInsertRowid } = db
    .prepare(
      `REPLACE INTO servers (id, name, base_url, key_source, key_variable, encrypted_key, concurrency, prices, models, tested_model)
       VALUES (:id, :name, :baseUrl, :source, :variable, :encrypted, :concurrency, :prices, :models, :testedModel)`,
    )
    .run({ ...server, ...key, id, prices: JSON.stringify(server.prices), models: JSON.stringify(server.models) })
  return Number(lastInsertRowid)
}

export function rememberModels(db: Database, address: string, models: string[]): void {
  db.prepare('UPDATE servers SET models = ? WHERE base_url = ?').run(JSON.stringify(models), address)
}

export function rememberTestedModel(db: Database, address: string, model: string): void {
  db.prepare('UPDATE servers SET tested_model = ? WHERE base_url = ?').run(model, address)
}

export function removeServer(db: Database, id: number): void {
  db.prepare('DELETE FROM servers WHERE id = ?').run(id)
}
