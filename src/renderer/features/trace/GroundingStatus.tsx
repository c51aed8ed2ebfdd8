import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { waitInWords } from '../../../core/agent/wait.ts'
import { orpc } from '../../api.ts'
import { Button, ErrorNotice, formatBytes, ProgressBar } from '../../ui/index.ts'
import type { Grounding } from './use-grounding.ts'

/** Progress with a way to stop, or why the grounding failed. */
export function GroundingStatus({ grounding }: { grounding: Grounding }): ReactNode {
  const { isPending, error, cancel } = grounding
  const { data: download } = useQuery(orpc.traces.download.queryOptions({ enabled: isPending, refetchInterval: 500 }))
  const { data: wait } = useQuery(
    orpc.traces.wait.queryOptions({ enabled: isPending, refetchInterval: 500, gcTime: 0 }),
  )
  if (!isPending) return <ErrorNotice error={error} />
  return (
    <div className="row end">
      <div className="grow">
        {download ? (
          <ProgressBar
            label={`Downloading ${download.id}`}
            value={download.received / download.total}
            detail={`${formatBytes(download.received)} of ${formatBytes(download.total)}`}
          />
        ) : (
          <ProgressBar label={wait ? waitInWords(wait) : 'Asking the models…'} value={null} />
        )}
      </div>
      <Button size="small" onPress={cancel}>
        Stop
      </Button>
    </div>
  )
}
