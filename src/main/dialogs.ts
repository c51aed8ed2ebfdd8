import { basename, dirname, join } from 'node:path'
import { app, type BrowserWindow, dialog, type OpenDialogOptions } from 'electron'
import { messageOf } from '../core/errors.ts'
import { replaceFile } from '../engine/exports/replace-file.ts'
import type { Database } from '../engine/store/database.ts'
import { recall, remember } from './memory.ts'

/** Empty when cancelled. */
export async function choosePaths(window: BrowserWindow, options: OpenDialogOptions): Promise<string[]> {
  const { filePaths } = await dialog.showOpenDialog(window, { defaultPath: recall().lastFolder, ...options })
  if (filePaths[0]) remember({ lastFolder: dirname(filePaths[0]) })
  return filePaths
}

/** A failure leaves the file that was there. */
export async function saveFile(
  window: BrowserWindow,
  db: Database,
  name: string,
  bytes: ArrayBuffer,
): Promise<string | null> {
  const defaultPath = join(recall().lastFolder ?? app.getPath('downloads'), basename(name))
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    defaultPath,
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  })
  if (canceled) return null
  await replaceFile(db, filePath, [new Uint8Array(bytes)])
  remember({ lastFolder: dirname(filePath) })
  return filePath
}

interface Question {
  message: string
  detail: string
  yes: string
  no: string
}

export async function confirm(window: BrowserWindow, { yes, no, ...text }: Question): Promise<boolean> {
  const options = { ...text, buttons: [yes, no], defaultId: 1, cancelId: 1, noLink: true }
  return (await dialog.showMessageBox(window, { type: 'question', ...options })).response === 0
}

export function showError(window: BrowserWindow, message: string, error: unknown): void {
  void dialog.showMessageBox(window, { type: 'error', message, detail: messageOf(error) })
}
