import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react'
import type { SampleFilter } from '../../../contract/filter.ts'
import type { Embedded } from '../../../contract/looks.ts'
import { orpc } from '../../api.ts'
import { Button, ErrorNotice, JobProgress, plural, SearchField, Select } from '../../ui/index.ts'
import { useJobAbout } from '../jobs/use-job-about.ts'

const PARTS = [
  { id: 'target', label: "By the target's crop" },
  { id: 'image', label: 'By the whole image' },
] as const

interface Props {
  datasetId: number
  filter: SampleFilter
  onChange(filter: SampleFilter): void
  /** The order has changed under the same filter. */
  onEmbedded(): void
}

/** Ranks the grid by a description, and offers the embedding that this needs. */
export function LookAlikes({ datasetId, filter, onChange, onEmbedded }: Props): ReactNode {
  const queries = useQueryClient()
  const [typed, setTyped] = useState<string | null>(null)
  const status = useQuery(orpc.looks.status.queryOptions({ input: { datasetId } })).data
  const job = useJobAbout<Embedded>('embed', datasetId)
  const embed = useMutation(orpc.looks.embed.mutationOptions())
  const stop = useMutation(orpc.jobs.cancel.mutationOptions())
  const isRunning = job?.status === 'running'
  const refresh = useEffectEvent(() => {
    onEmbedded()
    void queries.invalidateQueries()
  })
  // A short job may end before it is ever seen running.
  const hasEnded = job !== undefined && job.id === embed.data?.jobId && !isRunning
  const wasRunning = useRef(false)
  useEffect(() => {
    if (hasEnded || (wasRunning.current && !isRunning)) refresh()
    wasRunning.current = isRunning
  }, [hasEnded, isRunning])

  if (!status) return null
  if (status.images === 0) return <p className="muted small">This needs the images. Link their folder first.</p>
  if (job && isRunning) {
    const action = (
      <Button size="small" onPress={() => stop.mutate({ jobId: job.id })}>
        Stop
      </Button>
    )
    return <JobProgress progress={job.progress} label="Embedding" action={action} />
  }
  const left = status.images - status.embedded
  const rank = (looks: string): void => {
    setTyped(null)
    onChange({ ...filter, looks: looks.trim() || undefined, like: undefined, sort: undefined })
  }
  return (
    <div className="stack">
      {status.embedded === 0 ? (
        <p className="muted small">
          To rank the grid by how samples look, SigLIP 2 embeds each image and target once, on this computer.
        </p>
      ) : (
        <>
          <SearchField
            label="Describe a look"
            hideLabel
            placeholder="Describe, then Enter"
            maxLength={500}
            value={typed ?? filter.looks ?? ''}
            onChange={setTyped}
            onSubmit={rank}
            onClear={() => rank('')}
          />
          <Select
            label="Compare"
            hideLabel
            options={PARTS}
            value={filter.lookAt ?? 'target'}
            onChange={(at) => onChange({ ...filter, lookAt: at === 'target' ? undefined : at })}
          />
        </>
      )}
      <ErrorNotice error={job?.error && { message: job.error, problem: job.problem }} />
      {job?.result?.warnings.map((warning) => (
        <p key={warning} className="small caution">
          {warning}
        </p>
      ))}
      <Button size="small" variant={left > 0 ? 'secondary' : 'quiet'} onPress={() => embed.mutate({ datasetId })}>
        {left > 0 ? `Embed ${plural(left, 'image')}` : 'Embed new targets'}
      </Button>
    </div>
  )
}
