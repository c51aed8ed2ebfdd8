import { type BrowserWindow, Notification, powerSaveBlocker } from 'electron'
import type { Job } from '../contract/jobs.ts'
import type { RunSummary } from '../contract/runs.ts'
import { formatPercent, plural } from '../core/format.ts'
import type { EngineContext } from '../engine/api/context.ts'
import { summariseRun } from '../engine/runs/summary.ts'
import { findRun } from '../engine/store/runs.ts'
import { bringForward, goTo } from './window.ts'

const REFRESH_MS = 1000
const NO_PROGRESS = -1

type Notice = Record<'title' | 'body', string>

function noticeOf({ name, pauseReason, failed, accuracy, total, errors }: RunSummary): Notice {
  if (pauseReason) return { title: `${name} is paused`, body: pauseReason }
  if (failed) return { title: `${name} failed`, body: 'Every sample ended in an error.' }
  const facts = [
    plural(total, 'sample'),
    accuracy !== null && `${formatPercent(accuracy)} correct`,
    errors > 0 && `${errors} failed`,
  ]
  return { title: `${name} is done`, body: facts.filter(Boolean).join(', ') }
}

/** While this app drives a run: progress on the taskbar and no sleep. When one ends unasked: a notice. */
export function watchRuns(context: EngineContext, window: BrowserWindow): void {
  const { db, jobs } = context
  let busy: { timer: NodeJS.Timeout; blocker: number } | undefined
  // A notification that is collected no longer hears its click.
  let notice: Notification | undefined

  function refresh(): void {
    const runs = jobs.list('run')
    if (runs.length > 0) {
      busy ??= { timer: setInterval(refresh, REFRESH_MS), blocker: powerSaveBlocker.start('prevent-app-suspension') }
    } else if (busy) {
      clearInterval(busy.timer)
      powerSaveBlocker.stop(busy.blocker)
      busy = undefined
    }
    const sum = (count: 'done' | 'total'): number =>
      runs.reduce((all, { progress }) => all + (progress && !progress.download ? progress[count] : 0), 0)
    if (!window.isDestroyed()) window.setProgressBar(busy ? sum('done') / Math.max(1, sum('total')) : NO_PROGRESS)
  }

  /** A run's probes get one notice together. */
  function endingOf({ kind, subject, title, error, problem }: Job): (Notice & { path: string }) | null {
    if (problem?.code === 'stopped') return null
    if (kind === 'probe')
      return {
        title: `${title} ${error ? 'have stopped' : 'are done'}`,
        body: error ?? '',
        path: `/probes?runs=${subject}`,
      }
    const run = kind === 'run' && summariseRun(context, findRun(db, subject as number))
    return run && !run.probe && run.pauseProblem?.code !== 'stopped' ? { ...noticeOf(run), path: '/runs' } : null
  }

  jobs.on('start', refresh).on('end', (job) => {
    refresh()
    const ending = !window.isDestroyed() && endingOf(job)
    if (!ending) return
    const { path, ...text } = ending
    notice = new Notification(text).on('click', () => {
      bringForward(window)
      goTo(window, path)
    })
    notice.show()
    // macOS shows notifications only for an app with a developer's signature.
    if (!window.isFocused()) window.once('focus', () => window.flashFrame(false)).flashFrame(true)
  })
}
