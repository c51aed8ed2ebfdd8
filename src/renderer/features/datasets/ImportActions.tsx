import { type ReactNode, useState } from 'react'
import type { ImportedDataset } from '../../../contract/datasets.ts'
import { api } from '../../api.ts'
import { Button, plural } from '../../ui/index.ts'
import { useRestore } from '../trash/use-restore.ts'
import { JobDialog } from './JobDialog.tsx'

/** What can follow an import into a dataset that was there. */
export function ImportActions({ imported, onUndone }: { imported: ImportedDataset; onUndone(): void }): ReactNode {
  const { name, source, unlisted, trashId } = imported
  const [isRemoving, setRemoving] = useState(false)
  const restore = useRestore()
  return (
    <>
      {unlisted > 0 && (
        <Button size="small" onPress={() => setRemoving(true)}>
          Remove {plural(unlisted, 'unlisted sample')}…
        </Button>
      )}
      {trashId !== null && (
        <Button
          size="small"
          isPending={restore.isPending}
          onPress={() => restore.mutate({ trashId }, { onSuccess: onUndone })}
        >
          Undo the import
        </Button>
      )}
      {isRemoving && (
        <JobDialog
          title={`Remove ${plural(unlisted, 'sample')} from ${name}?`}
          verb="Remove"
          isReady
          begin={() =>
            api.datasets.import({ ...source, name, removeUnlisted: true, replace: imported.unlistedInUse > 0 })
          }
          onClose={() => setRemoving(false)}
        >
          <p>The files that you have just imported do not list them. You can undo this.</p>
          {imported.unlistedInUse > 0 && (
            <p>
              Runs or people's work rest on {plural(imported.unlistedInUse, 'sample')} of these. Their results, tags and
              notes go too, so the figures of those runs change.
            </p>
          )}
        </JobDialog>
      )}
    </>
  )
}
