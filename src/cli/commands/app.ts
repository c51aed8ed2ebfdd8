import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { Command } from 'commander'
import { installedPath } from '../../engine/installation.ts'
import { action } from '../action.ts'
import { serveUntilStopped } from './serve.ts'

const SIGNALS = ['SIGINT', 'SIGTERM'] as const

function findElectron(): { binary: string } | { obstacle: string } {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return { obstacle: 'there is no display' }
  const script = installedPath('scripts', 'provide-electron.js')
  if (!existsSync(script)) return { obstacle: 'the npm package has no Electron' }
  console.error("Starting the window. The first launch downloads Electron's binary.")
  const { status, stdout } = spawnSync(process.execPath, [script], { encoding: 'utf8', stdio: ['ignore', 'pipe', 2] })
  return status === 0
    ? { binary: stdout.trim() }
    : { obstacle: "Electron's binary is not installed and could not be downloaded" }
}

/** How the window failed. Null when it was closed or stopped. */
async function runWindow(binary: string, workspace: string | undefined): Promise<string | null> {
  // An editor's terminal may set this, and Electron then starts as a plain Node.
  const { ELECTRON_RUN_AS_NODE, ...inherited } = process.env
  const env = {
    ...inherited,
    GROUNDSCOPE_NODE: process.execPath,
    ...(workspace && { GROUNDSCOPE_WORKSPACE: workspace }),
  }
  // Chromium refuses to start its sandbox as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  const window = spawn(binary, [installedPath(), ...flags], { env, stdio: 'inherit' })
  const pass = (signal: NodeJS.Signals): boolean => window.kill(signal)
  for (const signal of SIGNALS) process.on(signal, pass)
  const [status, signal] = await once(window, 'exit').catch((error: Error) => [null, error.message])
  for (const signal of SIGNALS) process.off(signal, pass)
  return status === 0 || window.killed || signal === 'SIGKILL' ? null : (signal ?? `exit status ${status}`)
}

export function appCommand(): Command {
  return new Command('app').description('open the desktop app (the default)').action(
    action<{ workspace?: string; port?: number }>(async (invocation) => {
      const electron = findElectron()
      if ('binary' in electron) {
        const failure = await runWindow(electron.binary, invocation.options.workspace && invocation.context.workspace)
        if (!failure) return undefined
        console.error(`The window ended with ${failure}, so the same interface is served to a browser.`)
      } else console.error(`No window can open (${electron.obstacle}), so the same interface is served to a browser.`)
      return serveUntilStopped(invocation)
    }),
  )
}
