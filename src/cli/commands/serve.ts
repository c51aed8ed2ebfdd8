import { Command } from 'commander'
import { createEngine } from '../../engine/api/engine.ts'
import { serveOnLoopback } from '../../engine/api/http/serve-on-loopback.ts'
import { action, type Invocation } from '../action.ts'
import { AWAITING_CALLS, onInterrupt } from '../interrupts.ts'
import { wholeNumber } from '../options.ts'

export async function serveUntilStopped({ context, options }: Invocation<{ port?: number }>): Promise<undefined> {
  const { url, stop } = await serveOnLoopback(createEngine(context), options.port ?? 0)
  console.error('Open this address in a browser. Ctrl-C stops the server.')
  console.log(options.json ? JSON.stringify({ url }) : url)
  const { promise: paused, resolve } = Promise.withResolvers<void>()
  const stopListening = onInterrupt((now) => {
    if (!now && context.runner.runIds.length > 0) console.error(AWAITING_CALLS)
    resolve(context.runner.pauseAll({ now }))
  })
  await paused.finally(stopListening)
  stop()
}

export function serveCommand(): Command {
  return new Command('serve')
    .description('the app in a browser, on this machine or through an SSH tunnel')
    .option('--port <n>', 'a free one unless given', wholeNumber(0, 65_535))
    .action(action(serveUntilStopped))
}
