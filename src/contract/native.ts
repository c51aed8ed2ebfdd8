/** What the desktop window adds to the page, as `window.groundscope`. A browser has none of it. */
export interface NativeExtras {
  /** Null when the dialog is cancelled. */
  choosePath(kind: 'file' | 'folder'): Promise<string | null>
}

export const CHOOSE_PATH_CHANNEL = 'choose-path'
