import { useMutation } from '@tanstack/react-query'
import { Pause, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import type { RunSummary } from '../../../contract/runs.ts'
import { orpc } from '../../api.ts'
import { Button, JobProgress, pauseInWords } from '../../ui/index.ts'

/** Nothing for a run that is done. */
export function UnfinishedRun({ run }: { run: RunSummary }): ReactNode {
  const pause = useMutation(orpc.runs.pause.mutationOptions())
  const resume = useMutation(orpc.runs.resume.mutationOptions())
  const { id: runId, name, status, progress, pauseReason } = run
  if (status === 'done') return null
  const [action, icon, label] =
    status === 'running' ? ([pause, Pause, 'Pause'] as const) : ([resume, Play, 'Resume'] as const)
  const button = (
    <Button
      size="small"
      icon={icon}
      aria-label={`${label} ${name}`}
      isPending={action.isPending}
      onPress={() => action.mutate({ runId })}
    >
      {label}
    </Button>
  )
  return (
    <div>
      <JobProgress progress={progress} label={name} action={button} />
      {pauseReason && <p className="muted small">{pauseInWords(run)}</p>}
    </div>
  )
}
