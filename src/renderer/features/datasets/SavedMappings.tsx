import { useMutation, useQuery } from '@tanstack/react-query'
import { Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { entriesOf } from '../../../core/mapping/mapping.ts'
import { orpc } from '../../api.ts'
import { Badge, IconButton, Panel, useToast } from '../../ui/index.ts'

export function SavedMappings(): ReactNode {
  const toast = useToast()
  const saved = useQuery(orpc.datasets.mappings.list.queryOptions()).data ?? []
  const restore = useMutation(orpc.datasets.mappings.save.mutationOptions())
  const remove = useMutation(
    orpc.datasets.mappings.delete.mutationOptions({
      onSuccess: (deleted) =>
        toast(`Deleted the mapping “${deleted.name}”.`, {
          action: { label: 'Undo', run: () => restore.mutate(deleted) },
        }),
    }),
  )
  if (saved.length === 0) return null
  return (
    <Panel title="Saved mappings" description="An import starts from the newest one that fits its file.">
      {saved.map(({ kind, name, choice }) => {
        const fields = entriesOf(choice.map ?? {}).flatMap(([field, path]) => (path ? `${field} in ${path}` : []))
        const summary = [...fields, choice.box].filter(Boolean).join(', ')
        return (
          <div key={`${kind} ${name}`} className="row">
            <strong className="truncate mapping-name">{name}</strong>
            <Badge>{kind === 'dataset' ? 'Dataset' : 'Log'}</Badge>
            <span className="muted small grow truncate" title={summary}>
              {summary}
            </span>
            <IconButton
              icon={Trash2}
              size="small"
              label={`Delete the mapping ${name}`}
              isDisabled={remove.isPending}
              onPress={() => remove.mutate({ kind, name })}
            />
          </div>
        )
      })}
    </Panel>
  )
}
