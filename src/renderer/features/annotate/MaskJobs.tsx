import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import { WandSparkles, X } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react'
import { amountOf, type Job } from '../../../contract/jobs.ts'
import type { FilledMasks } from '../../../contract/masks.ts'
import { orpc } from '../../api.ts'
import { Button, IconButton, plural, useToast } from '../../ui/index.ts'
import { useMasksOn } from './use-masking.ts'

const POLL_MS = 400

const isMasking = ({ kind, status }: Job): boolean => kind === 'masks' && status === 'running'

/** The masks that are on their way. As each job ends, the screen shows its masks or says why there are none. */
export function useMaskJobs(): Job[] {
  const [queries, toast] = [useQueryClient(), useToast()]
  const { data: jobs = [] } = useQuery(
    orpc.jobs.list.queryOptions({ refetchInterval: ({ state }) => state.data?.some(isMasking) && POLL_MS }),
  )
  const dismiss = useMutation(orpc.jobs.cancel.mutationOptions())
  const running = jobs.filter(isMasking)
  const told = useRef(new Set<number>())
  const onChange = useEffectEvent((hasFewer: boolean) => {
    if (hasFewer) void queries.invalidateQueries()
    for (const { id, kind, error, result } of jobs) {
      const fault = error ? `No mask was made. ${error}` : (result as FilledMasks | null)?.warnings?.[0]
      if (kind !== 'masks' || !fault || told.current.has(id)) continue
      told.current.add(id)
      toast(fault, { tone: 'bad' })
      dismiss.mutate({ jobId: id })
    }
  })
  const before = useRef<number[]>([])
  useEffect(() => {
    const ids = jobs.filter(isMasking).map(({ id }) => id)
    onChange(before.current.some((id) => !ids.includes(id)))
    before.current = ids
  }, [jobs])
  return running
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
