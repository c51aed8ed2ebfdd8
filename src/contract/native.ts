/** What the desktop window adds to the page, as `window.groundscope`. A browser has none of it. */
export interface NativeExtras {
  /** Null when the dialog is cancelled. */
  choosePath(kind: 'file' | 'folder'): Promise<string | null>
  /** Asks where, and writes it there. Null when the dialog is cancelled. */
  saveFile(name: string, bytes: ArrayBuffer): Promise<string | null>
  /** Opens files or folders that were dropped, each on the page that takes its kind. */
  openDropped(files: File[]): Promise<void>
  /** Stops the work of the request that carried this name in its `REQUEST_NAME` header. */
  cancelRequest(name: string): void
}

export const REQUEST_NAME = 'x-groundscope-request'

export const CHANNELS = {
  choosePath: 'choose-path',
  saveFile: 'save-file',
  openPaths: 'open-paths',
  cancelRequest: 'cancel-request',
  /** These two go from the main process to the page. */
  goTo: 'go-to',
  listKeys: 'list-keys',
} as const

/** The name of the event on `window` that asks the page to list its keys. */
export const LIST_KEYS_EVENT = 'groundscope:list-keys'

/** A failure crosses as a value, since Electron would put its own words before the message. */
export type Outcome<Value> = { value: Value } | { error: string }
