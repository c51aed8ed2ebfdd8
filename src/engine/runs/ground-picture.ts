import type { Given } from '../../core/agent/ports.ts'
import type { Settings } from '../../core/agent/settings.ts'
import type { Trace } from '../../core/agent/trace.ts'
import { oracleFor } from '../../core/analysis/score.ts'
import { InputError } from '../../core/errors.ts'
import type { Box } from '../../core/geometry/box.ts'
import { ground } from '../../core/methods/ground.ts'
import { resolveConfig } from '../../core/methods/resolve-config.ts'
import type { StartedJob } from '../jobs/jobs.ts'
import { stopAfter } from '../models/servers/server-queue.ts'
import { checkKeys, inspectPicture, modelsFor, prepareModels, withFastestPrecision } from './models-for.ts'
import type { Services } from './services.ts'

export interface PictureTask {
  path: string
  query: string
  settings: Settings
  given?: Given | undefined
  /** Only an oracle config reads it. */
  truth?: Box[] | null | undefined
}

/** Grounds one query outside any run. Nothing is stored but the calls. */
export function groundPicture(services: Services, task: PictureTask, signal?: AbortSignal): StartedJob<Trace> {
  const { query, given, truth } = task
  return services.jobs.start({ kind: 'ground', title: 'Ground', signal }, async (job) => {
    const asked = resolveConfig(task.settings)
    if (!query.trim()) throw new InputError('The query is empty. Say which object to find.')
    if (asked.oracle && !truth) throw new InputError('An oracle needs the true box, and this picture has none.')
    checkKeys(services, asked)
    const picture = await inspectPicture(services, task.path)
    await prepareModels(services, asked, job)
    job.report({ step: 'Asking the models…', done: 0, total: 1 })
    const config = resolveConfig(await withFastestPrecision(services, task.settings))
    const session = { services, config, stop: stopAfter(job.signal, job.waits), async meter() {} }
    const models = modelsFor(session, async () => picture)
    return ground({ query, config, models, given, oracle: truth ? oracleFor(truth) : undefined })
  })
}
