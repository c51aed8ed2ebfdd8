import { once } from 'node:events'
import { Command } from 'commander'
import { createEngine } from '../../engine/api/engine.ts'
import { serveOnLoopback } from '../../engine/api/http/serve-on-loopback.ts'
import { action, type Invocation } from '../action.ts'
import { wholeNumber } from '../options.ts'

export async function serveUntilStopped({ context, options }: Invocation<{ port?: number }>): Promise<undefined> {
  const { url, stop } = await serveOnLoopback(createEngine(context), options.port ?? 0)
  console.error('Open this address in a browser. Ctrl-C stops the server.')
  console.log(options.json ? JSON.stringify({ url }) : url)
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')])
  stop()
}

export function serveCommand(): Command {
  return new Command('serve')
    .description('the app in a browser, on this machine or through an SSH tunnel')
    .option('--port <n>', 'a free one unless given', wholeNumber(0, 65_535))
    .action(action(serveUntilStopped))
}
