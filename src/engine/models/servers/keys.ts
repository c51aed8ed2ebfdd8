import { InputError } from '../../../core/errors.ts'
import type { Database } from '../../store/database.ts'
import type { StoredKey } from '../../store/servers.ts'
import { storedKey } from '../../store/servers.ts'

/** The system's keychain, where the host has one. It may keep a caller waiting while it asks for a password. */
export interface Secrets {
  /** Null when it turns out to have no safe place for a key. */
  encrypt(key: string): Promise<Uint8Array | null>
  decrypt(stored: Uint8Array): Promise<string>
}

interface Account {
  baseUrl: string
  apiKeyEnv?: string | undefined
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
  /** By their encrypted form, so that the keychain is asked once for each. */
  readonly #decrypted = new Map<string, Promise<string>>()

  constructor(db: Database, secrets: Secrets | undefined) {
    this.#db = db
    this.#secrets = secrets
  }

  get hasKeychain(): boolean {
    return this.#secrets !== undefined
  }

  /** The variable that the config names, else the key saved for exactly this address. Undefined when there is neither. */
  async keyFor(account: Account): Promise<string | undefined> {
    const key = this.#find(account)
    return key instanceof Uint8Array ? this.#decrypt(account.baseUrl, key) : key
  }

  /** Throws what `keyFor` would, short of asking the keychain. */
  check(account: Account): void {
    this.#find(account)
  }

  /** What to store of a typed key. One that cannot be encrypted is for `hold`. */
  async seal(key: string): Promise<StoredKey> {
    const encrypted = (await this.#secrets?.encrypt(key)) ?? null
    return { source: encrypted ? 'encrypted' : 'memory', variable: null, encrypted }
  }

  hold(address: string, key: string): void {
    this.#held.set(address, key)
  }

  forget(address: string): void {
    this.#held.delete(address)
  }

  #find({ baseUrl, apiKeyEnv }: Account): string | Uint8Array | undefined {
    const address = canonicalAddress(baseUrl)
    const stored = storedKey(this.#db, address)
    const variable = apiKeyEnv ?? stored?.variable
    if (variable) return fromEnvironment(address, variable)
    if (stored?.encrypted && this.hasKeychain) return stored.encrypted
    if (stored?.encrypted)
      throw new InputError(`The key for ${address} is encrypted by the system, and only the desktop app can read it.`, {
        code: 'key-in-keychain',
      })
    if (stored?.source !== 'memory') return undefined
    const held = this.#held.get(address)
    if (held) return held
    throw new InputError(
      `The key for ${address} was held only in the memory of the Groundscope that it was typed into.`,
      { code: 'key-forgotten' },
    )
  }

  #decrypt(address: string, encrypted: Uint8Array): Promise<string> {
    const name = Buffer.from(encrypted).toString('base64')
    const key =
      this.#decrypted.get(name) ??
      (this.#secrets as Secrets).decrypt(encrypted).catch(() => {
        this.#decrypted.delete(name)
        throw new InputError(`This system's keychain cannot read the key for ${address}.`, { code: 'key-unreadable' })
      })
    this.#decrypted.set(name, key)
    return key
  }
}

function fromEnvironment(address: string, variable: string): string {
  const key = process.env[variable]?.trim()
  if (!key)
    throw new InputError(
      `The key for ${address} should be in the environment variable ${variable}, which is not set.`,
      { code: 'key-variable-unset', variable },
    )
  // An invalid header is refused with a message that quotes it.
  if (!/^[ -~]+$/.test(key))
    throw new InputError(`The environment variable ${variable} holds characters that no key has.`)
  return key
}
