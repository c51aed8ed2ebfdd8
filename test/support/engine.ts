import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createRouterClient } from '@orpc/server'
import { afterAll, beforeAll, onTestFinished } from 'vitest'
import { openWorkspace } from '../../src/engine/api/open-workspace.ts'
import { createRouter } from '../../src/engine/api/router.ts'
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

/** For a file of many tests: one workspace and its children, with a new server and no runs or calls at each use. */
export function sharedCupsEngine(options) {
  let context
  beforeAll(async () => {
    context = openWorkspace({ workspace: mkdtempSync(join(tmpdir(), 'groundscope-')) })
    await seedCups(context, options)
  })
  afterAll(async () => {
    await context.close()
    rmSync(context.workspace, { recursive: true })
  })
  return async () => {
    context.db.exec('DELETE FROM runs; DELETE FROM calls; DELETE FROM preferences; DELETE FROM servers')
    const server = await startModelServer()
    onTestFinished(server.close)
    return { context, server, api: createRouterClient(createRouter(context)) }
  }
}
