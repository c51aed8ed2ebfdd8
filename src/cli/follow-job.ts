import { SingleBar } from 'cli-progress'
import { amountOf } from '../contract/jobs.ts'
import { waitInWords } from '../core/pipeline/wait.ts'
import type { StartedJob } from '../engine/jobs/jobs.ts'
import { plain } from './action.ts'
import { AWAITING_CALLS, onInterrupt } from './interrupts.ts'

const REFRESH_MS = 100

/** Shows a job on stderr until it ends: a bar for each step, and in a log a line now and then. Ctrl-C stops the job. */
export async function followJob<Result>(job: StartedJob<Result>, moreDetail?: () => string): Promise<Result> {
  let shown: { step: string; bar: SingleBar } | undefined
  const closeBar = (isComplete: boolean): void => {
    if (isComplete) shown?.bar.update(shown.bar.getTotal(), { detail: '' })
    shown?.bar.stop()
    shown = undefined
  }
  const refresh = (): void => {
    const { progress, kind, title } = job.state()
    if (!progress) return
    const { step, done, total, wait, download } = progress
    if (step !== shown?.step) closeBar(true)
    if (total <= 1 && !wait && !shown) return
    const details = [amountOf(progress), !download && moreDetail?.(), wait && waitInWords(wait)]
    const payload = {
      label: plain(kind === 'run' && !download ? title : step),
      detail: details.filter(Boolean).join(', '),
    }
    if (!shown) {
      const format = '{label} [{bar}] {percentage}% {detail}'
      shown = { step, bar: new SingleBar({ format, barsize: 24, noTTYOutput: true, notTTYSchedule: 30_000 }) }
      shown.bar.start(total, done, payload)
    }
    shown.bar.setTotal(total)
    shown.bar.update(done, payload)
  }
  const timer = setInterval(refresh, REFRESH_MS)
  const stopListening = onInterrupt((now) => {
    if (!now && ['run', 'tags', 'probe'].includes(job.state().kind)) console.error(`\n${AWAITING_CALLS}`)
    void job.cancel({ now })
  })
  try {
    return await job.ended
  } finally {
    clearInterval(timer)
    stopListening()
    refresh()
    // A run also ends by pausing.
    closeBar(job.state().status === 'done' && !['run', 'probe'].includes(job.state().kind))
  }
}
