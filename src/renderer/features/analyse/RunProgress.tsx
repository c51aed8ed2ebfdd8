import { useMutation } from '@tanstack/react-query'
import { Pause, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import type { RunSummary } from '../../../contract/runs.ts'
import { waitInWords } from '../../../core/agent/wait.ts'
import { orpc } from '../../api.ts'
import { Button, formatCount, ProgressBar } from '../../ui/index.ts'

/** Nothing for a run that is done. */
export function RunProgress({ run }: { run: RunSummary }): ReactNode {
  const pause = useMutation(orpc.runs.pause.mutationOptions())
  const resume = useMutation(orpc.runs.resume.mutationOptions())
  const { id: runId, name, status, finished, total, pauseReason, download, wait } = run
  if (status === 'done') return null
  const [action, icon, label] =
    status === 'running' ? ([pause, Pause, 'Pause'] as const) : ([resume, Play, 'Resume'] as const)
  const detail = download ? `Downloading ${download.id}` : `${formatCount(finished)} of ${formatCount(total)}`
  return (
    <div>
      <div className="row end">
        <div className="grow">
          <ProgressBar
            label={name}
            value={download ? download.received / download.total : finished / total}
            detail={detail}
          />
        </div>
        <Button
          size="small"
          icon={icon}
          aria-label={`${label} ${name}`}
          isPending={action.isPending}
          onPress={() => action.mutate({ runId })}
        >
          {label}
        </Button>
      </div>
      {wait && <p className="muted small">{waitInWords(wait)}</p>}
      {pauseReason && <p className="muted small">{pauseReason}</p>}
    </div>
  )
}
