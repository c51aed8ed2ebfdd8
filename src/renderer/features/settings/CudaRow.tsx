import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import { Check, Download } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { orpc } from '../../api.ts'
import { Badge, Button, ErrorNotice, formatBytes } from '../../ui/index.ts'
import { RunningJob } from '../jobs/RunningJob.tsx'

/** Nothing on a platform that has no CUDA provider. */
export function CudaRow(): ReactNode {
  const client = useQueryClient()
  const cuda = useQuery(
    orpc.models.cuda.queryOptions({ refetchInterval: ({ state }) => (state.data?.downloading ? 400 : false) }),
  ).data
  const install = useMutation(orpc.models.installCuda.mutationOptions())
  const isReady = cuda?.isInstalled && !cuda.downloading
  useEffect(() => void (isReady && client.invalidateQueries({ queryKey: orpc.system.device.key() })), [isReady, client])
  if (!cuda?.isOffered) return null
  const { id, bytes, downloading, error } = cuda
  return (
    <div className="stack">
      <div className="row">
        <p className="grow muted small">
          An NVIDIA GPU needs ONNX Runtime's CUDA provider ({formatBytes(bytes)}), and on this machine a driver, CUDA 13
          and cuDNN 9.
        </p>
        {isReady ? (
          <Badge tone="good" icon={Check}>
            Provider installed
          </Badge>
        ) : (
          <Button icon={Download} isDisabled={downloading} onPress={() => install.mutate(undefined)}>
            Install the CUDA provider
          </Button>
        )}
      </div>
      {downloading && <RunningJob kind="download" subject={id} step="Starting" stopLabel="Cancel" />}
      <ErrorNotice error={error} />
    </div>
  )
}
