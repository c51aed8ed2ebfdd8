import { useMutation, useQuery } from '@tanstack/react-query'
import { Bookmark, BookmarkPlus, Pencil, Save, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { SavedView } from '../../../contract/browse.ts'
import { filterToQuery, type SampleFilter } from '../../../contract/filter.ts'
import { NAME_LIMIT } from '../../../contract/review.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { Button, Dialog, Menu, MenuItem, MenuSection, MenuSeparator, TextField, useToast } from '../../ui/index.ts'

type Draft = Pick<SavedView, 'name' | 'filter'> & { id?: number }

export function ViewsMenu({ filter, datasetId }: { filter: SampleFilter; datasetId: number }): ReactNode {
  const toast = useToast()
  const { data: all = [] } = useQuery(orpc.browse.views.list.queryOptions())
  const [draft, setDraft] = useState<Draft | null>(null)
  const save = useMutation(orpc.browse.views.save.mutationOptions())
  const remove = useMutation(orpc.browse.views.delete.mutationOptions())

  const views = all.filter((view) => view.datasetId === datasetId)
  const query = filterToQuery({ ...filter, dataset: datasetId })
  const current = views.find((view) => filterToQuery(view.filter) === query)
  const [lastId, setLastId] = useState(current?.id)
  if (current && current.id !== lastId) setLastId(current.id)
  const changed = current ? undefined : views.find(({ id }) => id === lastId)

  const deleteView = ({ id, name, filter }: SavedView): void => {
    const action = { label: 'Undo', run: () => save.mutate({ name, filter }) }
    remove.mutate({ id }, { onSuccess: () => toast(`Deleted the view “${name}”`, { action }) })
  }
  return (
    <>
      <Menu
        trigger={
          <Button icon={Bookmark} className="browse-views" aria-label={current ? `Views: ${current.name}` : 'Views'}>
            <span className="truncate">{current?.name ?? 'Views'}</span>
          </Button>
        }
      >
        {views.length > 0 && (
          <>
            <MenuSection title="Saved views">
              {views.map((view) => (
                <MenuItem key={view.id} href={routes.browse(view.filter)}>
                  {view.name}
                </MenuItem>
              ))}
            </MenuSection>
            <MenuSeparator />
          </>
        )}
        {changed && (
          <MenuItem icon={Save} onAction={() => save.mutate({ id: changed.id, name: changed.name, filter })}>
            {`Save over “${changed.name}”`}
          </MenuItem>
        )}
        {current ? (
          <>
            <MenuItem icon={Pencil} onAction={() => setDraft(current)}>
              Rename this view…
            </MenuItem>
            <MenuItem icon={Trash2} danger onAction={() => deleteView(current)}>
              Delete this view
            </MenuItem>
          </>
        ) : (
          <MenuItem icon={BookmarkPlus} onAction={() => setDraft({ name: '', filter })}>
            Save this view…
          </MenuItem>
        )}
      </Menu>
      {draft && <NameDialog draft={draft} onClose={() => setDraft(null)} />}
    </>
  )
}

function NameDialog({ draft, onClose }: { draft: Draft; onClose(): void }): ReactNode {
  const [name, setName] = useState(draft.name)
  const save = useMutation(orpc.browse.views.save.mutationOptions({ meta: { showsError: true }, onSuccess: onClose }))
  return (
    <Dialog
      title={draft.id ? 'Rename the view' : 'Save this view'}
      size="small"
      onClose={onClose}
      onSubmit={() => save.mutate({ ...draft, name })}
      actions={
        <>
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" isPending={save.isPending}>
            Save
          </Button>
        </>
      }
    >
      <TextField
        label="Name"
        description="A view keeps the run and the filters, so its samples follow your tags and corrections."
        autoFocus
        maxLength={NAME_LIMIT}
        value={name}
        onChange={setName}
        validationBehavior="aria"
        error={save.error?.message}
      />
    </Dialog>
  )
}
