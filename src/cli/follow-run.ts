import { waitInWords } from '../core/agent/wait.ts'
import { sumTallies, tokensOf } from '../core/analysis/usage.ts'
import type { EngineContext } from '../engine/context.ts'
import { summariseRun } from '../engine/runs/summary.ts'
import { findRun } from '../engine/store/runs.ts'
import { type Output, warn } from './action.ts'
import { reportOutput } from './commands/report.ts'
import { type Progress, withProgress } from './progress.ts'

const SIGNALS = ['SIGINT', 'SIGTERM'] as const

function showProgress(context: EngineContext, runId: number, progress: Progress): void {
  const { name, finished, total, accuracy, remainingMs, spent, download, wait } = summariseRun(
    context,
    findRun(context.db, runId),
  )
  if (download) {
    progress.download(download)
    return
  }
  const details = [
    `${finished}/${total}`,
    accuracy !== null && `${(accuracy * 100).toFixed(1)}% correct`,
    `${tokensOf(sumTallies([spent])).toLocaleString('en')} tokens`,
    wait && waitInWords(wait),
    remainingMs && `${Math.ceil(remainingMs / 60_000)} min left`,
  ]
  progress.show(name, finished, total, details.filter(Boolean).join(', '))
}

/** Drives a run in the foreground and reports on it. Ctrl-C pauses it. */
export async function followRun(context: EngineContext, runId: number, patches: unknown[] = []): Promise<Output> {
  const ended = context.runner.start(runId, patches)
  for (const warning of summariseRun(context, findRun(context.db, runId)).warnings) warn(warning)
  const pause = (): void => void context.runner.pause(runId)
  for (const signal of SIGNALS) process.on(signal, pause)
  await withProgress(async (progress) => {
    const timer = setInterval(() => showProgress(context, runId, progress), 250)
    await ended.finally(() => clearInterval(timer))
    showProgress(context, runId, progress)
  })
  for (const signal of SIGNALS) process.off(signal, pause)

  const { name, pauseReason, errors, total } = summariseRun(context, findRun(context.db, runId))
  const resume = `groundscope resume ${/^[\w.-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`}`
  if (pauseReason) warn(`${pauseReason} To go on: ${resume}`)
  else if (errors > 0) warn(`${errors} of ${total} samples failed, and count as wrong. To try them again: ${resume}`)
  return { ...(await reportOutput(context, runId)), failed: pauseReason !== null || (errors > 0 && errors === total) }
}
