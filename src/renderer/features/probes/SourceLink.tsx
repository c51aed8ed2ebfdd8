import { useQuery } from '@tanstack/react-query'
import { Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { LinkButton } from '../../ui/index.ts'

/** On the trace of a probe's sample: the way to the sample that it was made from. */
export function SourceLink({ runId, sampleId }: { runId: number; sampleId: number }): ReactNode {
  const probe = useQuery(orpc.runs.get.queryOptions({ input: { runId } })).data?.probe
  const sourceId = useQuery(orpc.probes.sourceOf.queryOptions({ input: { sampleId }, enabled: !!probe })).data
  if (!probe || !sourceId) return null
  return (
    <LinkButton icon={Undo2} href={routes.sample(sourceId, { run: probe.sourceId })}>
      Unchanged
    </LinkButton>
  )
}
