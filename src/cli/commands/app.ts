import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { Command } from 'commander'
import { installedPath } from '../../engine/installation.ts'
import { action } from '../action.ts'
import { serveUntilStopped } from './serve.ts'

function findElectron(): { binary: string } | { obstacle: string } {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return { obstacle: 'there is no display' }
  console.error("Starting the window. The first launch downloads Electron's binary.")
  // The package downloads its binary when first loaded, and is noisy when it cannot.
  const { status, stdout } = spawnSync(process.execPath, ['-p', 'require("electron")'], {
    cwd: installedPath(),
    encoding: 'utf8',
  })
  const binary = stdout.trim().split('\n').at(-1)
  return status === 0 && binary
    ? { binary }
    : { obstacle: "Electron's binary is not installed and could not be downloaded" }
}

export function appCommand(): Command {
  return new Command('app').description('open the desktop app (the default)').action(
    action(async (invocation) => {
      const electron = findElectron()
      if ('binary' in electron) {
        const env = {
          ...process.env,
          GROUNDSCOPE_NODE: process.execPath,
          GROUNDSCOPE_WORKSPACE: invocation.context.workspace,
        }
        const [status, signal] = await once(
          spawn(electron.binary, [installedPath()], { env, stdio: 'inherit' }),
          'exit',
        )
        if (status === 0) return undefined
        console.error(
          `The window ended with ${signal ?? `exit status ${status}`}, so the same interface is served to a browser.`,
        )
      } else console.error(`No window can open (${electron.obstacle}), so the same interface is served to a browser.`)
      return serveUntilStopped(invocation)
    }),
  )
}
