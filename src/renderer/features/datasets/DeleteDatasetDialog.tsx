import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { DatasetSummary } from '../../../contract/datasets.ts'
import { orpc } from '../../api.ts'
import { Button, Dialog, ErrorNotice, plural } from '../../ui/index.ts'

export function DeleteDatasetDialog({ dataset, onClose }: { dataset: DatasetSummary; onClose(): void }): ReactNode {
  const { mutate, isPending, error } = useMutation(
    orpc.datasets.delete.mutationOptions({ meta: { showsError: true }, onSuccess: onClose }),
  )
  const actions = (
    <>
      <Button onPress={onClose}>Cancel</Button>
      <Button variant="danger" isPending={isPending} onPress={() => mutate({ datasetId: dataset.id })}>
        Delete
      </Button>
    </>
  )
  return (
    <Dialog title={`Delete ${dataset.name}?`} size="small" onClose={onClose} actions={actions}>
      <p>
        This removes {plural(dataset.samples, 'sample')} with their tags, notes, corrections and saved views, for good.
        Annotation and image files stay where they are.
      </p>
      <ErrorNotice error={error} />
    </Dialog>
  )
}
