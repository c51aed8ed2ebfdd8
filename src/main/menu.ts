import { Menu, type MenuItemConstructorOptions } from 'electron'

export interface MenuActions {
  openFiles(): void
  chooseWorkspace(): void
  openWorkspace(folder: string): void
  showWorkspace(): void
  recoverWorkspace(): void
  openManual(): void
  listKeys(): void
}

const isMac = process.platform === 'darwin'
const SEPARATOR = { type: 'separator' } as const

/** `recent` leaves out the workspace that is open. */
export function setMenu(actions: MenuActions, recent: string[]): void {
  const file: MenuItemConstructorOptions[] = [
    { label: 'Open an image, dataset or shared run…', accelerator: 'CmdOrCtrl+O', click: actions.openFiles },
    SEPARATOR,
    { label: 'Open workspace…', accelerator: 'CmdOrCtrl+Shift+O', click: actions.chooseWorkspace },
    {
      label: 'Recent workspaces',
      enabled: recent.length > 0,
      // A single ampersand would mark a shortcut.
      submenu: recent.map((folder) => ({
        label: folder.replaceAll('&', '&&'),
        click: () => actions.openWorkspace(folder),
      })),
    },
    { label: 'Show the workspace folder', click: actions.showWorkspace },
    { label: 'Recover this workspace', click: actions.recoverWorkspace },
    SEPARATOR,
    { role: isMac ? 'close' : 'quit' },
  ]
  const help: MenuItemConstructorOptions[] = [
    { label: 'Manual', accelerator: 'F1', click: actions.openManual },
    { label: 'Keyboard shortcuts', click: actions.listKeys },
    { role: 'about', visible: !isMac },
  ]
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(isMac ? [{ role: 'appMenu' } as const] : []),
      { label: '&File', submenu: file },
      { role: 'editMenu' },
      { role: 'viewMenu' },
      { role: 'windowMenu' },
      { role: 'help', submenu: help },
    ]),
  )
}
