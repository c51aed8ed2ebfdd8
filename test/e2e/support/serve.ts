import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'

const program = join(import.meta.dirname, '../../../bin/groundscope.js')

/** Starts the built `groundscope serve`. `address(path)` carries the token. */
export async function startServe(workspace, env = {}) {
  const child = spawn(process.execPath, [program, 'serve', '--json', '--workspace', workspace], {
    env: { ...process.env, ...env },
  })
  let stderr = ''
  child.stderr.on('data', (chunk) => {
    stderr += chunk
  })
  const exited = once(child, 'exit')
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited.then(() => [])])
  if (!line) throw new Error(`serve ended at once. Has "npm run build" run?\n${stderr}`)
  const url = new URL(JSON.parse(line).url)
  return {
    pid: child.pid,
    address(path) {
      const address = new URL(path, url)
      address.searchParams.set('token', url.searchParams.get('token'))
      return address.href
    },
    async stop(signal = 'SIGTERM') {
      child.kill(signal)
      await exited
    },
  }
}
