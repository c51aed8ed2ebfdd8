import type { RunSummary } from '../contract/runs.ts'
import { tokensOf } from '../core/cost/usage.ts'
import { formatPercent, plural } from '../core/format.ts'
import type { Move } from '../core/runs/moved.ts'
import type { EngineContext } from '../engine/api/context.ts'
import { isResumable } from '../engine/runs/resumable.ts'
import { summariseRun } from '../engine/runs/summary.ts'
import { findRun, type Run } from '../engine/store/runs.ts'
import { type Output, warn } from './action.ts'
import { explained } from './advice.ts'
import { reportOutput } from './commands/report.ts'
import { followJob } from './follow-job.ts'
import { showMisreading } from './preview-conventions.ts'

function detailOf({ accuracy, remainingMs, spent }: RunSummary): string {
  const details = [
    accuracy !== null && `${formatPercent(accuracy)} correct`,
    plural(tokensOf(spent), 'token'),
    remainingMs && `${Math.ceil(remainingMs / 60_000)} min left`,
  ]
  return details.filter(Boolean).join(', ')
}

export function shellWord(name: string): string {
  return /^[\w.-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`
}

function resumeCommandOf(name: string): string {
  return `groundscope resume ${shellWord(name)}`
}

/** Of those of the runs that have errors. */
export function retryInWords(runs: readonly Run[]): string {
  const failed = runs.filter(({ errors }) => errors > 0)
  const commands = failed.filter(isResumable).map(({ name }) => resumeCommandOf(name))
  return [
    ...failed
      .filter((run) => !isResumable(run))
      .map(({ name }) => `"${name}" has errors, and can no longer be resumed`),
    ...(commands.length > 0 ? [`To try the errors again: ${commands.join('; ')}`] : []),
  ].join('. ')
}

/** Drives a run in the foreground and reports on it. Ctrl-C pauses it. */
export async function followRun(
  context: EngineContext,
  runId: number,
  patches: unknown[] = [],
  moves: Move[] = [],
): Promise<Output> {
  const summary = (): RunSummary => summariseRun(context, findRun(context.db, runId))
  const job = await context.runner.start(runId, patches, moves)
  const known = summary().warnings
  known.forEach(warn)
  await followJob(job, () => detailOf(summary()))

  const { name, warnings, pauseReason, pauseProblem, errors, total } = summary()
  warnings.filter((warning) => !known.includes(warning)).forEach(warn)
  const resume = resumeCommandOf(name)
  if (pauseProblem?.code === 'misread') await showMisreading(context, pauseProblem)
  if (pauseReason) warn(`${explained({ message: pauseReason, problem: pauseProblem })} To go on: ${resume}`)
  else if (errors > 0) warn(`${errors} of ${total} samples failed, and count as wrong. To try them again: ${resume}`)
  return { ...(await reportOutput(context, runId)), failed: pauseReason !== null || (errors > 0 && errors === total) }
}
