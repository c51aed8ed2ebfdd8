import type { ReactNode } from 'react'
import type { Progress } from '../../contract/jobs.ts'
import { amountOf } from '../../contract/jobs.ts'
import { waitInWords } from '../../core/pipeline/wait.ts'
import { ProgressBar } from './Feedback.tsx'

interface Props {
  progress: Progress | null
  /** In place of the step's name, except while it downloads. */
  label?: string
  /** The button that stops it. */
  action?: ReactNode
}

/** How all long work is shown. */
export function JobProgress({ progress, label, action }: Props): ReactNode {
  const { step = 'Starting', done = 0, total = 0, download, wait } = progress ?? {}
  const amount = progress ? amountOf(progress) : undefined
  return (
    <div className="row end">
      <div className="grow">
        <ProgressBar
          label={(!download && label) || step}
          value={amount || done > 0 ? done / total : null}
          detail={amount}
        />
        {wait && <p className="small caution">{waitInWords(wait)}</p>}
      </div>
      {action}
    </div>
  )
}
