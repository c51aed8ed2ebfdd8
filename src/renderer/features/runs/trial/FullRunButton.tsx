import { useQuery } from '@tanstack/react-query'
import { FastForward } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useLocation } from 'wouter'
import { orpc } from '../../../api.ts'
import { routes } from '../../../routes.ts'
import { Button } from '../../../ui/index.ts'
import { NewRunDialog } from '../new-run/NewRunDialog.tsx'

/** Takes a trial's config to all the samples of its base, and lands in the comparison with that. */
export function FullRunButton({ trialId }: { trialId: number }): ReactNode {
  const [, navigate] = useLocation()
  const [isOpen, setOpen] = useState(false)
  const runs = useQuery(orpc.runs.list.queryOptions()).data
  const datasets = useQuery(orpc.datasets.list.queryOptions()).data
  const trial = runs?.find(({ id }) => id === trialId)
  const baseId = trial?.trial?.baseId
  if (!baseId || !runs || !datasets) return null
  return (
    <>
      <Button icon={FastForward} onPress={() => setOpen(true)}>
        Full run…
      </Button>
      {isOpen && (
        <NewRunDialog
          isFull
          datasets={datasets}
          runs={runs}
          from={trial}
          onStarted={(runId) => navigate(routes.compare([runId, baseId]))}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  )
}
