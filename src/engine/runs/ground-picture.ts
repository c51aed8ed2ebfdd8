import { addAbortListener } from 'node:events'
import { type Given, Interruption } from '../../core/agent/ports.ts'
import type { Settings } from '../../core/agent/settings.ts'
import type { Trace } from '../../core/agent/trace.ts'
import { oracleFor } from '../../core/analysis/score.ts'
import { InputError } from '../../core/errors.ts'
import type { Box } from '../../core/geometry/box.ts'
import { ground } from '../../core/methods/ground.ts'
import { resolveConfig } from '../../core/methods/resolve-config.ts'
import { stopAfter } from '../chat/line.ts'
import type { Waits } from '../chat/waits.ts'
import type { Services } from '../services.ts'
import type { DownloadProgress } from '../weights/weights.ts'
import { checkKeys, inspectPicture, modelsFor, prepareModels, withFastestPrecision } from './models-for.ts'

export interface PictureTask {
  path: string
  query: string
  settings: Settings
  given?: Given | undefined
  /** Only an oracle config reads it. */
  truth?: Box[] | null | undefined
  signal?: AbortSignal | undefined
  waits?: Waits
  onDownload?: (progress: DownloadProgress) => void
}

/** A call that fails with an `Interruption` is taken over by whoever shares it, as a replay does after a stop. */
function interruptedBy(signal: AbortSignal | undefined): AbortSignal {
  const stop = new AbortController()
  if (signal) addAbortListener(signal, () => stop.abort(new Interruption('Stopped.')))
  return stop.signal
}

/** Grounds one query outside any run. Nothing is stored but the calls. */
export async function groundPicture(services: Services, task: PictureTask): Promise<Trace> {
  const { query, given, truth, waits } = task
  const signal = interruptedBy(task.signal)
  const asked = resolveConfig(task.settings)
  if (!query.trim()) throw new InputError('The query is empty. Say which object to find.')
  if (asked.oracle && !truth) throw new InputError('An oracle needs the true box, and this picture has none.')
  checkKeys(services, asked)
  const picture = await inspectPicture(services, task.path)
  await prepareModels(services, asked, task.onDownload, signal)
  const config = resolveConfig(await withFastestPrecision(services, task.settings))
  const models = modelsFor({ services, config, stop: stopAfter(signal, waits), meter() {} }, async () => picture)
  return ground({ query, config, models, given, oracle: truth ? oracleFor(truth) : undefined })
}
