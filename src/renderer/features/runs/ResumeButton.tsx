import { useMutation } from '@tanstack/react-query'
import { Pause, Play } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { RunSummary } from '../../../contract/runs.ts'
import { orpc } from '../../api.ts'
import { Button } from '../../ui/index.ts'
import { ResumeDialog } from './ResumeDialog.tsx'

/** Pauses a run or goes on with it. At a cap, which would only pause it again, it asks for a higher one. */
export function ResumeButton({ run, size }: { run: RunSummary; size?: 'small' }): ReactNode {
  const [isAsking, setAsking] = useState(false)
  const pause = useMutation(orpc.runs.pause.mutationOptions())
  const resume = useMutation(orpc.runs.resume.mutationOptions())
  const { id: runId, status, pauseProblem } = run
  const isRunning = status === 'running'
  const isCapped = pauseProblem?.code === 'cap-reached'
  return (
    <>
      <Button
        size={size}
        icon={isRunning ? Pause : Play}
        isPending={pause.isPending || resume.isPending}
        onPress={() => (isCapped ? setAsking(true) : (isRunning ? pause : resume).mutate({ runId }))}
      >
        {isRunning ? 'Pause' : isCapped ? 'Raise the cap…' : status === 'done' ? 'Retry failed' : 'Resume'}
        {size && <span className="visually-hidden"> {run.name}</span>}
      </Button>
      {isAsking && <ResumeDialog run={run} onClose={() => setAsking(false)} />}
    </>
  )
}

/** For a run that a server's fault has paused. */
export function MovedButton({ run }: { run: RunSummary }): ReactNode {
  const [isAsking, setAsking] = useState(false)
  if (run.pauseProblem?.code !== 'server-fault') return null
  return (
    <>
      <Button size="small" onPress={() => setAsking(true)}>
        It has moved…
      </Button>
      {isAsking && <ResumeDialog run={run} onClose={() => setAsking(false)} />}
    </>
  )
}
