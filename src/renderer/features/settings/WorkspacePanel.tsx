import { useMutation, useQuery } from '@tanstack/react-query'
import { Undo2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { contentsInWords, type ListedTrashItem, TRASH_KINDS } from '../../../contract/workspace.ts'
import { orpc } from '../../api.ts'
import {
  Badge,
  Button,
  FormDialog,
  formatBytes,
  formatDate,
  Loaded,
  Notice,
  Panel,
  plural,
  useToast,
} from '../../ui/index.ts'
import { useRestore } from '../trash/use-restore.ts'

export function WorkspacePanel(): ReactNode {
  const trash = useQuery(orpc.workspace.trash.queryOptions())
  const storage = useQuery(orpc.workspace.storage.queryOptions()).data
  const [isCompacting, setCompacting] = useState(false)
  const [newest] = storage?.snapshots ?? []
  const snapshots = newest
    ? `${plural(storage?.snapshots.length ?? 0, 'snapshot')} and the journal of your work take ${formatBytes(storage?.recoveryBytes)}. The newest is of ${formatDate(newest)}.`
    : 'No snapshot has been taken yet.'
  return (
    <Panel
      title="Trash and disk space"
      description={storage && `The database takes ${formatBytes(storage.databaseBytes)}. ${snapshots}`}
      flush
      actions={<Button onPress={() => setCompacting(true)}>Compact…</Button>}
    >
      <Loaded query={trash}>
        {(items) => (
          <ul className="setting-list">
            {storage?.snapshotFailure && (
              <li>
                <Notice tone="warning" title="The last snapshot could not be taken">
                  {storage.snapshotFailure}
                </Notice>
              </li>
            )}
            {items.map((item) => (
              <TrashRow key={item.id} item={item} />
            ))}
            {items.length === 0 && (
              <li className="muted">The trash is empty. Deleted runs, datasets and review sets wait here.</li>
            )}
          </ul>
        )}
      </Loaded>
      {isCompacting && <CompactDialog items={trash.data ?? []} onClose={() => setCompacting(false)} />}
    </Panel>
  )
}

function TrashRow({ item }: { item: ListedTrashItem }): ReactNode {
  const { id, kind, name, contents, deletedAt, obstacle } = item
  const restore = useRestore()
  return (
    <li className="row">
      <div className="grow">
        <div className="row">
          <strong className="truncate">{name}</strong>
          <Badge>{TRASH_KINDS[kind]}</Badge>
        </div>
        <p className="muted small">
          {contentsInWords(contents)} · {formatDate(deletedAt)}
        </p>
        {obstacle && <p className="small">{obstacle}</p>}
      </div>
      <Button
        icon={Undo2}
        aria-label={`Restore ${name}`}
        isDisabled={obstacle !== null}
        isPending={restore.isPending}
        onPress={() => restore.mutate({ trashId: id })}
      >
        Restore
      </Button>
    </li>
  )
}

function CompactDialog({ items, onClose }: { items: readonly ListedTrashItem[]; onClose(): void }): ReactNode {
  const toast = useToast()
  const compact = useMutation(
    orpc.workspace.compact.mutationOptions({
      meta: { showsError: true },
      onSuccess({ bytesBefore, bytesAfter }) {
        toast(`The database and its snapshots went from ${formatBytes(bytesBefore)} to ${formatBytes(bytesAfter)}.`)
        onClose()
      },
    }),
  )
  const sum = (key: 'tags' | 'notes'): number => items.reduce((total, { contents }) => total + contents[key], 0)
  return (
    <FormDialog
      title="Compact the workspace?"
      verb={items.length > 0 ? 'Empty the trash and compact' : 'Compact'}
      size="small"
      isDangerous={items.length > 0}
      mutation={compact}
      onSubmit={() => compact.mutate(undefined)}
      onClose={onClose}
    >
      {items.length > 0 && (
        <p>
          This removes {plural(items.length, 'item')} from the trash for good, with {plural(sum('tags'), 'tag')} and{' '}
          {plural(sum('notes'), 'note')}.
        </p>
      )}
      <p className="muted">Stored calls that no run uses are dropped, and their space goes back to the disk.</p>
    </FormDialog>
  )
}
