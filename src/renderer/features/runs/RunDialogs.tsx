import { useMutation, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { RunSummary } from '../../../contract/runs.ts'
import { orpc } from '../../api.ts'
import { Button, Dialog, ErrorNotice, Loaded, TextField } from '../../ui/index.ts'
import { DeleteDialog } from '../trash/DeleteDialog.tsx'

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

export function DeleteRunDialog({ run, onClose }: RunDialogProps): ReactNode {
  return <DeleteDialog kind="run" id={run.id} name={run.name} onClose={onClose} />
}

export function ConfigDialog({ run, onClose }: RunDialogProps): ReactNode {
  const detail = useQuery(orpc.runs.get.queryOptions({ input: { runId: run.id } }))
  return (
    <Dialog title={`Config of ${run.name}`} size="large" onClose={onClose}>
      <Loaded query={detail}>
        {({ settings, record, retiredMethod }) => (
          <TextField
            label="Config"
            hideLabel
            mono
            isReadOnly
            rows={26}
            description={
              retiredMethod
                ? `As ${retiredMethod} ran it. That no longer runs.`
                : 'Save it as a file to use it with groundscope run --config.'
            }
            value={JSON.stringify(retiredMethod ? record?.config : settings, null, 2)}
          />
        )}
      </Loaded>
    </Dialog>
  )
}
