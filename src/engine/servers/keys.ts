import type { Server } from '../../contract/servers.ts'
import { InputError } from '../../core/errors.ts'
import type { Database } from '../store/database.ts'

/** The system's keychain, where the host has one. */
export interface Secrets {
  encrypt(key: string): Uint8Array
  decrypt(stored: Uint8Array): string
}

/** What the database holds of a key: never the key in the clear. */
export interface StoredKey {
  source: Server['keySource']
  variable: string | null
  encrypted: Uint8Array | null
}

/** One spelling for each address, since a saved key is found by it. */
export function canonicalAddress(baseUrl: string): string {
  const { origin, pathname } = new URL(baseUrl)
  return origin + pathname.replace(/\/+$/, '')
}

export class Keys {
  readonly #db: Database
  readonly #secrets: Secrets | undefined
  /** By address, where there is no keychain. */
  readonly #held = new Map<string, string>()

  constructor(db: Database, secrets: Secrets | undefined) {
    this.#db = db
    this.#secrets = secrets
  }

  get hasKeychain(): boolean {
    return this.#secrets !== undefined
  }

  /** The variable that the config names, else the key saved for exactly this address. Undefined when there is neither. */
  keyFor({ baseUrl, apiKeyEnv }: { baseUrl: string; apiKeyEnv?: string | undefined }): string | undefined {
    const address = canonicalAddress(baseUrl)
    const stored = this.storedFor(address)
    const variable = apiKeyEnv ?? stored?.variable
    if (variable) return fromEnvironment(address, variable)
    if (stored?.encrypted) return this.#decrypt(address, stored.encrypted)
    if (stored?.source !== 'memory') return undefined
    const held = this.#held.get(address)
    if (held) return held
    throw new InputError(
      `The key for ${address} was held only in the memory of the Groundscope that it was typed into. Enter it again under Settings, or name an environment variable for it.`,
    )
  }

  storedFor(address: string): StoredKey | undefined {
    return this.#db
      .prepare<[string], StoredKey>(
        'SELECT key_source AS source, key_variable AS variable, encrypted_key AS encrypted FROM servers WHERE base_url = ?',
      )
      .get(address)
  }

  /** Takes a typed key into keeping, and returns what to store of it. */
  accept(address: string, key: string): StoredKey {
    if (this.#secrets) return { source: 'encrypted', variable: null, encrypted: this.#secrets.encrypt(key) }
    this.#held.set(address, key)
    return { source: 'memory', variable: null, encrypted: null }
  }

  forget(address: string): void {
    this.#held.delete(address)
  }

  #decrypt(address: string, encrypted: Uint8Array): string {
    if (!this.#secrets)
      throw new InputError(
        `The key for ${address} is encrypted by the system, and only the desktop app can read it. Here, name an environment variable for it (apiKeyEnv in a config).`,
      )
    try {
      return this.#secrets.decrypt(encrypted)
    } catch {
      throw new InputError(`This system's keychain cannot read the key for ${address}. Enter it again under Settings.`)
    }
  }
}

function fromEnvironment(address: string, variable: string): string {
  const key = process.env[variable]?.trim()
  if (!key)
    throw new InputError(`The key for ${address} should be in the environment variable ${variable}, which is not set.`)
  // An invalid header is refused with a message that quotes it.
  if (!/^[ -~]+$/.test(key))
    throw new InputError(`The environment variable ${variable} holds characters that no key has.`)
  return key
}
