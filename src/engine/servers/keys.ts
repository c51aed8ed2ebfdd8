import { InputError } from '../../core/errors.ts'
import type { Database } from '../store/database.ts'

/** The system's keychain, where the host has one. */
export interface Secrets {
  encrypt(key: string): Uint8Array
  decrypt(stored: Uint8Array): string
}

export class Keys {
  constructor(_db: Database, _secrets: Secrets | undefined) {}

  /** Undefined for a server that needs no key. */
  keyFor({ baseUrl, apiKeyEnv }: { baseUrl: string; apiKeyEnv?: string | undefined }): string | undefined {
    if (!apiKeyEnv) return undefined
    const key = process.env[apiKeyEnv]?.trim()
    if (!key)
      throw new InputError(
        `The key for ${baseUrl} should be in the environment variable ${apiKeyEnv}, which is not set.`,
      )
    return key
  }
}
