import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import { Check, Download } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { orpc } from '../../api.ts'
import { Badge, Button, ErrorNotice, formatBytes, ProgressBar } from '../../ui/index.ts'

/** Nothing on a platform that has no CUDA provider. */
export function CudaRow(): ReactNode {
  const client = useQueryClient()
  const cuda = useQuery(
    orpc.models.cuda.queryOptions({ refetchInterval: ({ state }) => (state.data?.downloading ? 400 : false) }),
  ).data
  const install = useMutation(orpc.models.installCuda.mutationOptions())
  const cancel = useMutation(orpc.models.cancel.mutationOptions())
  const isReady = cuda?.isInstalled && !cuda.downloading
  useEffect(() => void (isReady && client.invalidateQueries({ queryKey: orpc.system.device.key() })), [isReady, client])
  if (!cuda?.isOffered) return null
  const { id, received, total, downloading, error } = cuda
  return (
    <div className="stack">
      <div className="row">
        <p className="grow muted small">
          An NVIDIA GPU needs ONNX Runtime's CUDA provider ({formatBytes(total)}), and on this machine a driver, CUDA 13
          and cuDNN 9.
        </p>
        {isReady ? (
          <Badge tone="good" icon={Check}>
            Provider installed
          </Badge>
        ) : downloading ? (
          <Button onPress={() => cancel.mutate({ id })}>Cancel</Button>
        ) : (
          <Button icon={Download} onPress={() => install.mutate(undefined)}>
            Install the CUDA provider
          </Button>
        )}
      </div>
      {downloading && <ProgressBar label="Downloading" value={received / total} detail={formatBytes(received)} />}
      <ErrorNotice error={error} />
    </div>
  )
}
