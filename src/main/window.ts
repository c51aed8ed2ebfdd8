import { BrowserWindow, dialog, Menu } from 'electron'
import { CHOOSE_PATH_CHANNEL } from '../contract/native.ts'
import { installedPath } from '../engine/installation.ts'

export const SCHEME = 'groundscope'
const HOME = `${SCHEME}://app/`

export async function openWindow(): Promise<void> {
  const window = new BrowserWindow({
    width: 1440,
    height: 900,
    minWidth: 1024,
    minHeight: 640,
    webPreferences: {
      preload: installedPath('out', 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  })
  const { webContents } = window
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  webContents.on('will-navigate', (event) => {
    if (!event.url.startsWith(HOME)) event.preventDefault()
  })
  webContents.session.setPermissionRequestHandler((_page, permission, allow) =>
    allow(permission === 'clipboard-sanitized-write'),
  )
  webContents.ipc.handle(CHOOSE_PATH_CHANNEL, async (_event, kind: unknown) => {
    const { filePaths } = await dialog.showOpenDialog(window, {
      properties: [kind === 'folder' ? 'openDirectory' : 'openFile'],
    })
    return filePaths[0] ?? null
  })
  const first = process.platform === 'darwin' ? 'appMenu' : 'fileMenu'
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([{ role: first }, { role: 'editMenu' }, { role: 'viewMenu' }, { role: 'windowMenu' }]),
  )
  await window.loadURL(HOME)
}
