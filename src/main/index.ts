import { join, resolve } from 'node:path'
import { app, dialog } from 'electron'
import { messageOf } from '../core/errors.ts'
import { installedPath } from '../engine/installation.ts'
import { Desktop, type Launch } from './desktop.ts'
import { isKeychainHelper, runKeychainHelper } from './keychain.ts'
import { registerScheme } from './protocol.ts'

function thisLaunch(): Launch {
  const operands = process.argv.slice(1).filter((argument) => !argument.startsWith('-'))
  const workspace = process.env.GROUNDSCOPE_WORKSPACE
  return {
    workspace: workspace ? resolve(workspace) : undefined,
    // Unpacked, the first is the app itself.
    paths: operands.slice(process.defaultApp ? 1 : 0).map((path) => resolve(path)),
  }
}

async function start(launch: Launch): Promise<Desktop> {
  if (app.isPackaged)
    process.env.GROUNDSCOPE_NODE ??= join(
      process.resourcesPath,
      'node',
      'bin',
      process.platform === 'win32' ? 'node.exe' : 'node',
    )
  registerScheme()
  await app.whenReady()
  // Windows shows a notification only under the id that the installer registered.
  if (process.platform === 'win32') app.setAppUserModelId('app.groundscope.desktop')
  app.setAboutPanelOptions({
    applicationName: 'Groundscope',
    applicationVersion: app.getVersion(),
    iconPath: installedPath('resources', 'icon.png'),
  })
  const desktop = await Desktop.open(launch.workspace)
  app.on('window-all-closed', () => app.quit())
  app.once('will-quit', (event) => {
    event.preventDefault()
    void desktop.close().finally(() => app.exit())
  })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => desktop.quit())
  desktop.handle(launch)
  return desktop
}

function runOnce(launch: Launch): void {
  // A second start hands its request to the first.
  if (!app.requestSingleInstanceLock({ ...launch })) {
    app.exit()
    return
  }
  const started = start(launch).catch((error) => {
    dialog.showErrorBox('Groundscope cannot start', messageOf(error))
    app.exit(1)
  })
  const handle = (later: Launch): void => void started.then((desktop) => desktop?.handle(later))
  app.on('second-instance', (_event, _argv, _folder, later) => handle(later as Launch))
  app.on('open-file', (event, path) => {
    event.preventDefault()
    handle({ paths: [path] })
  })
}

if (isKeychainHelper())
  runKeychainHelper().then(
    () => app.exit(),
    () => app.exit(1),
  )
else runOnce(thisLaunch())
