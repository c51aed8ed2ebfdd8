import { join } from 'node:path'
import { app, dialog, protocol, safeStorage } from 'electron'
import { messageOf } from '../core/errors.ts'
import { createEngine } from '../engine/engine.ts'
import { openWorkspace } from '../engine/open-workspace.ts'
import type { Secrets } from '../engine/servers/keys.ts'
import { openWindow, SCHEME } from './window.ts'

function systemSecrets(): Secrets | undefined {
  // Without a keyring, Linux "encrypts" with a fixed password.
  const isWeak = process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text'
  if (isWeak || !safeStorage.isEncryptionAvailable()) return undefined
  return {
    encrypt: async (key) => safeStorage.encryptString(key),
    decrypt: async (stored) => safeStorage.decryptString(Buffer.from(stored)),
  }
}

async function start(): Promise<void> {
  if (app.isPackaged)
    process.env.GROUNDSCOPE_NODE ??= join(process.resourcesPath, process.platform === 'win32' ? 'node.exe' : 'node')
  const context = openWorkspace({ workspace: process.env.GROUNDSCOPE_WORKSPACE, secrets: systemSecrets() })
  protocol.handle(SCHEME, createEngine(context))
  app.once('will-quit', (event) => {
    event.preventDefault()
    void context.close().finally(() => app.exit())
  })
  await openWindow()
}

protocol.registerSchemesAsPrivileged([
  { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, stream: true } },
])
app.on('window-all-closed', () => app.quit())
app
  .whenReady()
  .then(start)
  .catch((error) => {
    dialog.showErrorBox('Groundscope cannot start', messageOf(error))
    app.exit(1)
  })
