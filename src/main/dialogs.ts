import { basename, dirname, join } from 'node:path'
import { app, type BrowserWindow, dialog, type MessageBoxOptions, type OpenDialogOptions } from 'electron'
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

function boxOf({ yes, no, ...text }: Question): MessageBoxOptions {
  return { ...text, type: 'question', buttons: [yes, no], defaultId: 1, cancelId: 1, noLink: true }
}

export async function confirm(window: BrowserWindow, question: Question): Promise<boolean> {
  return (await dialog.showMessageBox(window, boxOf(question))).response === 0
}

/** For a question that may come before the window shows. */
export function confirmNow(question: Question): boolean {
  return dialog.showMessageBoxSync(boxOf(question)) === 0
}

export function showError(window: BrowserWindow, message: string, error: unknown): void {
  void dialog.showMessageBox(window, { type: 'error', message, detail: messageOf(error) })
}
