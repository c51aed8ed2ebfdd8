import { execFile } from 'node:child_process'
import { readFileSync, writeSync } from 'node:fs'
import { promisify } from 'node:util'
import { app, safeStorage } from 'electron'
import { InputError } from '../core/errors.ts'
import type { Secrets } from '../engine/models/servers/keys.ts'
import { dieWithParent } from '../engine/workers/serve.ts'

const HELPER_SWITCH = 'keychain-helper'
/** Long enough to type the keychain's password. */
const DEADLINE_MS = 120_000

/** Encrypted keys are in base64. The answer is null where the system has no keychain after all. */
interface Errand {
  verb: 'encrypt' | 'decrypt'
  text: string
}

async function askHere({ verb, text }: Errand): Promise<string | null> {
  if (!(await safeStorage.isAsyncEncryptionAvailable())) return null
  if (verb === 'encrypt') return (await safeStorage.encryptStringAsync(text)).toString('base64')
  return (await safeStorage.decryptStringAsync(Buffer.from(text, 'base64'))).result
}

/** Electron 41 has only calls that block, for as long as the keychain is locked. A second process makes them. */
async function askHelper(errand: Errand): Promise<string | null> {
  const inherited = process.argv.filter((argument) => /^--(no-sandbox|password-store|user-data-dir)/.test(argument))
  const program = [...(app.isPackaged ? [] : [app.getAppPath()]), `--${HELPER_SWITCH}`, ...inherited]
  const helper = promisify(execFile)(process.execPath, program, { timeout: DEADLINE_MS, killSignal: 'SIGKILL' })
  helper.child.stdin?.on('error', () => {}).end(JSON.stringify(errand))
  return JSON.parse((await helper).stdout)
}

export function isKeychainHelper(): boolean {
  return app.commandLine.hasSwitch(HELPER_SWITCH)
}

export async function runKeychainHelper(): Promise<void> {
  dieWithParent()
  const { verb, text }: Errand = JSON.parse(readFileSync(0, 'utf8'))
  await app.whenReady()
  const answer = (): string =>
    verb === 'encrypt'
      ? safeStorage.encryptString(text).toString('base64')
      : safeStorage.decryptString(Buffer.from(text, 'base64'))
  writeSync(1, JSON.stringify(safeStorage.isEncryptionAvailable() ? answer() : null))
}

function ask(errand: Errand): Promise<string | null> {
  return new Promise((resolve, reject) => {
    const refuse = (): void => reject(new InputError("The system's keychain did not answer. Unlock it, and try again."))
    setTimeout(refuse, DEADLINE_MS).unref()
    const askIt = typeof safeStorage.encryptStringAsync === 'function' ? askHere : askHelper
    askIt(errand).then(resolve, refuse)
  })
}

/** It touches the keychain only when a key is saved or used. */
export function systemSecrets(): Secrets | undefined {
  const isLinux = process.platform === 'linux'
  if (isLinux && safeStorage.getSelectedStorageBackend() === 'basic_text') return undefined
  return {
    async encrypt(key) {
      const encrypted = Buffer.from((await ask({ verb: 'encrypt', text: key })) ?? '', 'base64')
      // Without a keyring that answers, Linux "encrypts" with a fixed password, and marks it so.
      const isWeak = isLinux && encrypted.toString('latin1').startsWith('v10')
      return encrypted.length === 0 || isWeak ? null : encrypted
    },
    async decrypt(stored) {
      const key = await ask({ verb: 'decrypt', text: Buffer.from(stored).toString('base64') })
      if (key === null) throw new Error('There is no keychain.')
      return key
    },
  }
}
