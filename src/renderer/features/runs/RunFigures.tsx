import type { ReactNode } from 'react'
import type { RunSummary } from '../../../contract/runs.ts'
import { type Bill, tokensOf } from '../../../core/cost/usage.ts'
import {
  formatCompact,
  formatCost,
  formatCount,
  formatDuration,
  formatPercent,
  JobProgress,
  plural,
} from '../../ui/index.ts'

function Figure({ label, value, detail }: { label: string; value: string; detail?: string }): ReactNode {
  return (
    <div>
      <dt className="muted small">{label}</dt>
      <dd className="number">
        <strong>{value}</strong> <span className="muted small">{detail}</span>
      </dd>
    </div>
  )
}

function BillFigure({ label, bill }: { label: string; bill: Bill }): ReactNode {
  if (bill.calls === 0) return <Figure label={label} value="–" />
  if (tokensOf(bill) === 0) return <Figure label={label} value={plural(bill.calls, 'call')} />
  const detail = bill.cost ? `cost ${formatCost(bill.cost)}` : plural(bill.calls, 'call')
  return <Figure label={label} value={`${formatCompact(tokensOf(bill))} tokens`} detail={detail} />
}

export function RunFigures({ run }: { run: RunSummary }): ReactNode {
  const { status, accuracy, correct, scored, finished, remainingMs, elapsedMs } = run
  const unscored = finished > 0 ? 'no ground-truth boxes' : undefined
  return (
    <div className="run-figures">
      {status !== 'done' && <JobProgress progress={run.progress} />}
      <dl>
        <Figure
          label={status === 'done' ? (run.trial || run.chosenBy ? 'Accuracy on these' : 'Accuracy') : 'Accuracy so far'}
          value={formatPercent(run.failed ? null : accuracy)}
          detail={
            run.failed ? 'only errors' : scored > 0 ? `${formatCount(correct)} of ${formatCount(scored)}` : unscored
          }
        />
        {run.method && (
          <>
            {status === 'running' ? (
              <Figure label="Time left" value={formatDuration(remainingMs)} />
            ) : (
              <Figure label="Time taken" value={formatDuration(elapsedMs)} />
            )}
            <BillFigure label="Spent" bill={run.spent} />
            <BillFigure label="Saved by the cache" bill={run.saved} />
          </>
        )}
      </dl>
    </div>
  )
}
