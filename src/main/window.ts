import { BrowserWindow, nativeTheme, type Rectangle, screen } from 'electron'
import { CHANNELS } from '../contract/native.ts'
import { installedPath } from '../engine/installation.ts'
import { recall, remember } from './memory.ts'
import { ORIGIN } from './protocol.ts'

const FIRST_SIZE = { width: 1440, height: 900 }

/** The screen that the window was on may be gone, or smaller. */
function fitted(bounds: Rectangle | undefined): Partial<Rectangle> {
  const area = (bounds ? screen.getDisplayMatching(bounds) : screen.getPrimaryDisplay()).workArea
  const width = Math.min((bounds ?? FIRST_SIZE).width, area.width)
  const height = Math.min((bounds ?? FIRST_SIZE).height, area.height)
  if (!bounds) return { width, height }
  const x = Math.max(area.x, Math.min(bounds.x, area.x + area.width - width))
  return { x, y: Math.max(area.y, Math.min(bounds.y, area.y + area.height - height)), width, height }
}

/** Empty until `goTo` gives it a page. */
export function createWindow(): BrowserWindow {
  const { bounds, isMaximized } = recall()
  const window = new BrowserWindow({
    ...fitted(bounds),
    title: 'Groundscope',
    minWidth: 1024,
    minHeight: 640,
    icon: installedPath('resources', 'icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#111317' : '#f5f6f8',
    webPreferences: {
      preload: installedPath('out', 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  })
  if (isMaximized) window.maximize()
  window.on('close', () => remember({ bounds: window.getNormalBounds(), isMaximized: window.isMaximized() }))

  const { webContents } = window
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  webContents.on('will-navigate', (event) => {
    if (!event.url.startsWith(`${ORIGIN}/`)) event.preventDefault()
  })
  webContents.session.setPermissionRequestHandler((_page, permission, allow) =>
    allow(permission === 'clipboard-sanitized-write'),
  )
  return window
}

/** Loads the interface anew. A load that a later one overtakes is no failure. */
export function load(window: BrowserWindow, address: string): void {
  window.loadURL(ORIGIN + address).catch(() => {})
}

export function goTo(window: BrowserWindow, address: string): void {
  if (window.webContents.isLoadingMainFrame()) load(window, address)
  else window.webContents.send(CHANNELS.goTo, address)
}

export function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore()
  window.focus()
}
