import { useMutation, useQueryClient } from '@tanstack/react-query'
import { Pause, Play, Square } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { RunSummary } from '../../../contract/runs.ts'
import { type api, orpc } from '../../api.ts'
import { Button } from '../../ui/index.ts'
import { Misreading } from '../datasets/ConventionFits.tsx'
import { ResumeDialog } from './ResumeDialog.tsx'

/** Pauses a run or goes on with it. At a cap, which would only pause it again, it asks for a higher one. */
export function ResumeButton({ run, size }: { run: RunSummary; size?: 'small' }): ReactNode {
  const [isAsking, setAsking] = useState(false)
  const pause = useMutation(orpc.runs.pause.mutationOptions())
  const resume = useResume()
  const { id: runId, status, pauseProblem } = run
  const isRunning = status === 'running'
  const isCapped = pauseProblem?.code === 'cap-reached'
  if (pauseProblem?.code === 'misread' || run.retiredMethod) return null
  if (run.isPausing) return <StopNowButton run={run} size={size} />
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

/** `isPending` reaches a button only with the next render, and the second click of a double click may come before it. */
function useResume(): { mutate(request: Parameters<typeof api.runs.resume>[0]): void; isPending: boolean } {
  const queries = useQueryClient()
  const { mutate, isPending } = useMutation(
    // Pending until the card shows that the run goes on.
    orpc.runs.resume.mutationOptions({
      onSuccess: () => queries.invalidateQueries({ queryKey: orpc.runs.list.key() }),
    }),
  )
  return {
    isPending,
    mutate(request) {
      const sent = queries.getMutationCache().findAll({ mutationKey: orpc.runs.resume.key(), status: 'pending' })
      if (!sent.some(({ state }) => (state.variables as typeof request).runId === request.runId)) mutate(request)
    },
  }
}

function StopNowButton({ run, size }: { run: RunSummary; size?: 'small' | undefined }): ReactNode {
  const { mutate, isPending } = useMutation(orpc.runs.pause.mutationOptions())
  return (
    <Button size={size} icon={Square} isPending={isPending} onPress={() => mutate({ runId: run.id, now: true })}>
      Stop now
      {size && <span className="visually-hidden"> {run.name}</span>}
    </Button>
  )
}

/** For a run that is paused over its box convention. Either choice resumes it, and no reply is paid for again. */
export function MisreadChoice({ run: { id: runId, pauseProblem } }: { run: RunSummary }): ReactNode {
  const { mutate, isPending } = useResume()
  if (pauseProblem?.code !== 'misread') return null
  const { section = 'direct' } = pauseProblem
  return (
    <Misreading
      problem={pauseProblem}
      isPending={isPending}
      onSettle={(rules) => mutate({ runId, patches: [{ [section]: rules }] })}
    />
  )
}

/** What mends a pause that a server has caused. */
export function RemedyButton({ run }: { run: RunSummary }): ReactNode {
  const [isAsking, setAsking] = useState(false)
  const resume = useResume()
  if (run.retiredMethod) return null
  if (run.pauseProblem?.code === 'weights-changed')
    return (
      <Button
        size="small"
        isPending={resume.isPending}
        onPress={() => resume.mutate({ runId: run.id, patches: [{ allowMixedWeights: true }] })}
      >
        Go on with both
      </Button>
    )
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
