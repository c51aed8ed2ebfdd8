#!/usr/bin/env node
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { isSupportedNode, providedNode, TOO_OLD } from './node-version.js'

const program = new URL('../out/main/cli.js', import.meta.url)

function refuse(message) {
  console.error(message)
  process.exitCode = 1
}

function restartOnProvidedNode() {
  // The channel closes when this process dies, however it dies, and the command stops with it.
  const child = spawn(providedNode, process.argv.slice(1), { stdio: ['inherit', 'inherit', 'inherit', 'ipc'] })
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal))
  child.on('exit', (code) => process.exit(code ?? 1))
}

if (!existsSync(program)) refuse('Groundscope is not built yet. Run "npm run build".')
else if (isSupportedNode(process.versions.node)) {
  process.on('disconnect', () => process.exit(1))
  process.channel?.unref()
  await import(program.href)
} else if (existsSync(providedNode)) restartOnProvidedNode()
else refuse(TOO_OLD)
