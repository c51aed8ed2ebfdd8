import type { ReactNode } from 'react'
import type { RunSummary } from '../../../contract/runs.ts'
import { JobProgress, pauseInWords } from '../../ui/index.ts'
import { MisreadChoice, RemedyButton, ResumeButton } from '../runs/ResumeButton.tsx'

/** Nothing for a run that is done. */
export function UnfinishedRun({ run }: { run: RunSummary }): ReactNode {
  if (run.status === 'done') return null
  const actions = (
    <>
      <RemedyButton run={run} />
      <ResumeButton run={run} size="small" />
    </>
  )
  return (
    <div>
      <JobProgress progress={run.progress} label={run.name} action={actions} />
      {run.pauseReason && <p className="muted small">{pauseInWords(run)}</p>}
      <MisreadChoice run={run} />
    </div>
  )
}
