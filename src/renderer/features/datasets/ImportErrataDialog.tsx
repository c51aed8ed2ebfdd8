import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { DatasetSummary } from '../../../contract/datasets.ts'
import { orpc } from '../../api.ts'
import { Button, Dialog, FormDialog, PathField } from '../../ui/index.ts'
import { useLabelsSwitch } from '../labels/LabelsSwitch.tsx'
import { ConflictsDialog } from './ConflictsDialog.tsx'
import { Warnings } from './Warnings.tsx'

export function ImportErrataDialog({ dataset, onClose }: { dataset: DatasetSummary; onClose(): void }): ReactNode {
  const [path, setPath] = useState('')
  const [isSettling, setSettling] = useState(false)
  const importing = useMutation(orpc.audit.importErrata.mutationOptions({ meta: { showsError: true } }))
  const { labels, flip } = useLabelsSwitch()
  const title = `Import errata into ${dataset.name}`
  if (isSettling) return <ConflictsDialog dataset={dataset} onClose={onClose} />
  if (importing.data) {
    const { summary, warnings, conflicts } = importing.data
    const actions = (
      <>
        {conflicts.length > 0 && <Button onPress={() => setSettling(true)}>Settle the conflicts…</Button>}
        {labels === 'source' && <Button onPress={flip}>Use the corrected labels</Button>}
        <Button variant="primary" onPress={onClose}>
          Done
        </Button>
      </>
    )
    return (
      <Dialog title={title} actions={actions} onClose={onClose}>
        <p role="status">{summary}</p>
        <Warnings warnings={warnings} />
      </Dialog>
    )
  }
  return (
    <FormDialog
      title={title}
      verb="Import"
      mutation={importing}
      isReady={path.trim() !== ''}
      onSubmit={() => importing.mutate({ path, datasetId: dataset.id })}
      onClose={onClose}
    >
      <PathField
        kind="file"
        label="File of errata"
        description="The source labels stay as they are, and no fix of yours is replaced."
        autoFocus
        value={path}
        onChange={setPath}
      />
    </FormDialog>
  )
}
