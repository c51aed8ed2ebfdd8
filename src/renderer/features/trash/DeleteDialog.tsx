import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { contentsInWords, type Deletable, type Trashed } from '../../../contract/workspace.ts'
import { api, orpc } from '../../api.ts'
import { FormDialog, Loaded, Notice, useToast } from '../../ui/index.ts'
import { useRestore } from './use-restore.ts'

const KINDS: Record<Deletable['kind'], { stays: string; remove(id: number): Promise<Trashed> }> = {
  run: { stays: 'Corrected labels and tags about labels stay.', remove: (runId) => api.runs.delete({ runId }) },
  series: {
    stays: 'Its folder, corrected labels and tags about labels stay.',
    remove: (seriesId) => api.series.delete({ seriesId }),
  },
  dataset: {
    stays: 'Annotation and image files stay where they are.',
    remove: (datasetId) => api.datasets.delete({ datasetId }),
  },
  set: { stays: 'The tags and notes on its samples stay.', remove: (setId) => api.reviewSets.delete({ setId }) },
}

interface Props extends Deletable {
  name: string
  onClose(): void
  onDeleted?(): void
}

export function DeleteDialog({ kind, id, name, onClose, onDeleted = onClose }: Props): ReactNode {
  const [toast, queries, restore] = [useToast(), useQueryClient(), useRestore()]
  const deletion = useQuery(orpc.workspace.deletion.queryOptions({ input: { kind, id }, gcTime: 0 }))
  const remove = useMutation({
    mutationFn: () => KINDS[kind].remove(id),
    // Whatever is still on screen for it would fail to refresh, so only the lists do.
    meta: { showsError: true, keepsQueries: true },
    onSuccess(trashed) {
      for (const { list } of [orpc.runs, orpc.datasets, orpc.reviewSets])
        void queries.invalidateQueries({ queryKey: list.key() })
      toast(`Moved ${name} to the trash.`, { action: { label: 'Undo', run: () => restore.mutate(trashed) } })
      onDeleted()
    },
  })
  return (
    <FormDialog
      title={`Delete ${name}?`}
      verb="Delete"
      size="small"
      isDangerous
      isReady={deletion.data?.obstacle === null}
      mutation={remove}
      onSubmit={() => remove.mutate()}
      onClose={onClose}
    >
      <Loaded query={deletion}>
        {({ obstacle, contents }) =>
          obstacle ? (
            <Notice tone="warning">{obstacle}</Notice>
          ) : (
            <>
              <p>
                It goes to the trash{kind !== 'set' && `, with ${contentsInWords(contents)}`}. You can restore it under
                Settings.
              </p>
              <p className="muted">{KINDS[kind].stays}</p>
            </>
          )
        }
      </Loaded>
    </FormDialog>
  )
}
