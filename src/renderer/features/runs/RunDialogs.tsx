import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { RunSummary } from '../../../contract/runs.ts'
import { orpc } from '../../api.ts'
import { Button, Dialog, ErrorNotice, Loaded, plural, TextField } from '../../ui/index.ts'

export interface RunDialogProps {
  run: RunSummary
  onClose(): void
}

export function RenameDialog({ run, onClose }: RunDialogProps): ReactNode {
  const [name, setName] = useState(run.name)
  const rename = useMutation(orpc.runs.rename.mutationOptions({ onSuccess: onClose, meta: { showsError: true } }))
  return (
    <Dialog
      title="Rename the run"
      size="small"
      onClose={onClose}
      onSubmit={() => rename.mutate({ runId: run.id, name })}
      actions={
        <>
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" isPending={rename.isPending}>
            Rename
          </Button>
        </>
      }
    >
      <TextField
        label="Name"
        autoFocus
        isRequired
        value={name}
        onChange={setName}
        onFocus={({ target }) => (target as HTMLInputElement).select()}
      />
      <ErrorNotice error={rename.error} />
    </Dialog>
  )
}

export function DeleteDialog({ run, onClose }: RunDialogProps): ReactNode {
  const queries = useQueryClient()
  const remove = useMutation(
    orpc.runs.delete.mutationOptions({
      // Whatever is still on screen for this run would fail to refresh, so only the list does.
      meta: { showsError: true, keepsQueries: true },
      onSuccess: () => queries.invalidateQueries({ queryKey: orpc.runs.list.key() }),
    }),
  )
  return (
    <Dialog
      title={`Delete ${run.name}?`}
      size="small"
      onClose={onClose}
      actions={
        <>
          <Button autoFocus onPress={onClose}>
            Cancel
          </Button>
          <Button variant="danger" isPending={remove.isPending} onPress={() => remove.mutate({ runId: run.id })}>
            Delete
          </Button>
        </>
      }
    >
      <p>
        This removes its {plural(run.finished, 'result')} for good, with their traces, the tags and notes on them, and
        the run's review sets.
      </p>
      <p className="muted">Corrected labels and tags about labels stay.</p>
      <ErrorNotice error={remove.error} />
    </Dialog>
  )
}

export function ConfigDialog({ run, onClose }: RunDialogProps): ReactNode {
  const detail = useQuery(orpc.runs.get.queryOptions({ input: { runId: run.id } }))
  return (
    <Dialog title={`Config of ${run.name}`} size="large" onClose={onClose}>
      <Loaded query={detail}>
        {({ settings }) => (
          <TextField
            label="Config"
            hideLabel
            mono
            isReadOnly
            rows={26}
            description="Save it as a file to use it with groundscope run --config."
            value={JSON.stringify(settings, null, 2)}
          />
        )}
      </Loaded>
    </Dialog>
  )
}
