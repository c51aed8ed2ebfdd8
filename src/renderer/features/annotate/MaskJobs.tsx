import { useMutation, useQuery } from '@tanstack/react-query'
import { WandSparkles, X } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent } from 'react'
import { amountOf, type Job } from '../../../contract/jobs.ts'
import type { FilledMasks } from '../../../contract/masks.ts'
import { orpc } from '../../api.ts'
import { Button, IconButton, plural, useToast } from '../../ui/index.ts'
import { useMasksOn } from './use-masking.ts'

const POLL_MS = 400

/** Several panels may watch at once. */
const ended = new WeakSet<Job>()

const isMasking = ({ kind, status }: Job): boolean => kind === 'masks' && status === 'running'

/** The masks that are on their way. As each job ends, the screen shows its masks or says why there are none. */
export function useMaskJobs(): Job[] {
  const toast = useToast()
  const { data: jobs = [] } = useQuery(
    orpc.jobs.list.queryOptions({ refetchInterval: ({ state }) => state.data?.some(isMasking) && POLL_MS }),
  )
  // As any mutation, it refreshes the screen.
  const dismiss = useMutation(orpc.jobs.cancel.mutationOptions())
  const onEnd = useEffectEvent(({ id, error, result }: Job) => {
    const fault = error ? `No mask was made. ${error}` : (result as FilledMasks | null)?.warnings[0]
    if (fault) toast(fault, { tone: 'bad' })
    dismiss.mutate({ jobId: id })
  })
  useEffect(() => {
    for (const job of jobs) {
      if (job.kind !== 'masks' || job.status === 'running' || ended.has(job)) continue
      ended.add(job)
      onEnd(job)
    }
  }, [jobs])
  return jobs.filter(isMasking)
}

/** For a toolbar: the masks that are being made, or else a way to make those that are missing. */
export function MaskJobs({ datasetId, unmasked }: { datasetId: number; unmasked: number }): ReactNode {
  const [isOn] = useMasksOn()
  const running = useMaskJobs()
  const fill = useMutation(orpc.masks.fill.mutationOptions())
  const cancel = useMutation(orpc.jobs.cancel.mutationOptions())
  const whole = running.find(({ subject }) => subject === datasetId)
  if (whole)
    return (
      <span className="row muted" role="status">
        Making masks… {whole.progress && amountOf(whole.progress)}
        <IconButton
          size="small"
          icon={X}
          label="Stop making masks"
          onPress={() => cancel.mutate({ jobId: whole.id })}
        />
      </span>
    )
  if (running.length > 0)
    return (
      <span className="muted" role="status">
        Making {plural(running.length, 'mask')}…
      </span>
    )
  return (
    isOn &&
    unmasked > 0 && (
      <Button size="small" icon={WandSparkles} isPending={fill.isPending} onPress={() => fill.mutate({ datasetId })}>
        Make {plural(unmasked, 'missing mask')}
      </Button>
    )
  )
}
