import { createRouterClient } from '@orpc/server'
import { onTestFinished } from 'vitest'
import { createRouter } from '../../src/engine/api/router.ts'
import { openWorkspace } from '../../src/engine/open-workspace.ts'
import { startModelServer } from './model-server.ts'
import { scratchFolder } from './scratch.ts'
import { seedCups } from './seed.ts'

/** A scratch workspace and its API, closed when the current test ends. */
export function scratchEngine(workspace = scratchFolder()) {
  const context = openWorkspace({ workspace })
  onTestFinished(() => context.close())
  return { context, api: createRouterClient(createRouter(context)) }
}

/** The same with the dataset "cups" and a scripted server. */
export async function cupsEngine(options) {
  const engine = scratchEngine()
  const server = await startModelServer()
  onTestFinished(server.close)
  return { ...engine, server, datasetId: await seedCups(engine.context, options) }
}
