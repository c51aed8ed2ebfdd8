import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'

const program = join(import.meta.dirname, '../../src/cli/index.ts')

/** Starts the command line from its source. `ended` gives the status, both outputs, and stdout as JSON under --json. */
export function startCli(workspace, args, env = {}) {
  const child = spawn(
    process.execPath,
    ['--experimental-strip-types', '--no-warnings', program, ...args, '--workspace', workspace],
    {
      env: { ...process.env, ...env },
    },
  )
  const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]).then(
    ([[status], stdout, stderr]) => ({
      status,
      stdout,
      stderr,
      json: args.includes('--json') && stdout ? JSON.parse(stdout) : undefined,
    }),
  )
  return { child, ended }
}

export const cli = (workspace, ...args) => startCli(workspace, args).ended
