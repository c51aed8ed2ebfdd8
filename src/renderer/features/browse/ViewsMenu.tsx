import { useMutation, useQuery } from '@tanstack/react-query'
import { Bookmark, BookmarkPlus, Pencil, Save, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { SavedView } from '../../../contract/browse.ts'
import { filterToText, type SampleFilter } from '../../../contract/filter.ts'
import { NAME_LIMIT } from '../../../contract/review.ts'
import { api, orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { Button, Menu, MenuItem, MenuSection, MenuSeparator, NameDialog, useToast } from '../../ui/index.ts'

type Draft = Pick<SavedView, 'name' | 'filter'> & { id?: number }

interface Props {
  filter: SampleFilter
  datasetId: number
  runs: readonly { id: number }[]
}

export function ViewsMenu({ filter, datasetId, runs }: Props): ReactNode {
  const toast = useToast()
  const { data: all = [] } = useQuery(orpc.browse.views.list.queryOptions())
  const [draft, setDraft] = useState<Draft | null>(null)
  const save = useMutation(orpc.browse.views.save.mutationOptions())
  const remove = useMutation(orpc.browse.views.delete.mutationOptions())

  const views = all.filter((view) => view.datasetId === datasetId)
  const query = filterToText({ ...filter, dataset: datasetId })
  const current = views.find((view) => filterToText(view.filter) === query)
  const [lastId, setLastId] = useState(current?.id)
  if (current && current.id !== lastId) setLastId(current.id)
  const changed = current ? undefined : views.find(({ id }) => id === lastId)

  const lacksRun = (view: SavedView): boolean =>
    [view.filter.run, view.filter.versus].some((id) => id && !runs.some((run) => run.id === id))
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
                <MenuItem
                  key={view.id}
                  href={routes.browse(view.filter)}
                  description={lacksRun(view) ? 'Its run was deleted' : undefined}
                >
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
      {draft && (
        <NameDialog
          title={draft.id ? 'Rename the view' : 'Save this view'}
          description="A view keeps the run and the filters, so its samples follow your tags and corrections."
          initial={draft.name}
          maxLength={NAME_LIMIT}
          onSave={(name) => api.browse.views.save({ ...draft, name })}
          onClose={() => setDraft(null)}
        />
      )}
    </>
  )
}
