import { loadResult } from '../../src/engine/store/results.ts'
import { sharedCupsEngine } from './engine.ts'
import { finishRun } from './seed.ts'

export function faultyEngine() {
  const cupsEngine = sharedCupsEngine({ images: 12 })

  /** Runs one sample, whose first `times` calls of a stage meet the fault. With a null stage, all its calls do. */
  async function runWith(fault, { times = 1, stage = 'select', selector = {}, ...request } = {}) {
    const { context, server, api } = await cupsEngine()
    server.intercept = (call, response) =>
      stage === null || (call.stage === stage && server.count(stage) <= times) ? fault(call, response) : undefined
    const runId = await finishRun(context, {
      name: 'a',
      limit: 1,
      ...request,
      patches: [server.config, { selector }, ...(request.patches ?? [])],
    })
    const resume = async (...patches) => {
      server.intercept = undefined
      await context.runner.finish(runId, patches)
      return api.runs.get({ runId })
    }
    const run = await api.runs.get({ runId })
    return { context, server, resume, run, trace: loadResult(context.db, runId, 1).trace }
  }
  return { cupsEngine, runWith }
}
