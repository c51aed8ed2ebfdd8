import { ChartLine, Ellipsis, Pencil, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import { NAME_LIMIT } from '../../../../contract/review.ts'
import { api } from '../../../api.ts'
import { routes } from '../../../routes.ts'
import { Badge, IconButton, LinkButton, Menu, MenuItem, NameDialog, plural } from '../../../ui/index.ts'
import { DeleteDialog } from '../../trash/DeleteDialog.tsx'
import { RunSwatch } from '../RunSwatch.tsx'
import { Cells, Unfold } from './Cells.tsx'
import type { Entry } from './entries.ts'

/** One row with the figures of the last step. `children` are the rows of its runs, which it unfolds. */
export function SeriesRow({ entry, children }: { entry: Entry; children: ReactNode }): ReactNode {
  const { name, run, checkpoints } = entry
  const seriesId = run.series?.id ?? 0
  const [isOpen, setOpen] = useState(false)
  const [dialog, setDialog] = useState<'rename' | 'delete'>()
  const close = (): void => setDialog(undefined)
  return (
    <>
      <tbody aria-label={name}>
        <tr>
          <td />
          <th scope="row">
            <div className="row">
              <Unfold label={`Checkpoints of ${name}`} isOpen={isOpen} onChange={setOpen} />
              <RunSwatch runId={run.id} />
              <Link className="truncate run-name" title={name} href={routes.series(seriesId)}>
                {name}
              </Link>
              <Badge title="The figures are those of the last step.">
                {plural(checkpoints?.length ?? 0, 'checkpoint')}
              </Badge>
            </div>
          </th>
          <Cells run={run} method={entry.method} dataset={entry.dataset} createdAt={entry.createdAt} />
          <td>
            <div className="row run-actions">
              <LinkButton size="small" icon={ChartLine} href={routes.series(seriesId)}>
                What changed
              </LinkButton>
              <Menu trigger={<IconButton size="small" icon={Ellipsis} label={`More for ${name}`} />}>
                <MenuItem icon={Pencil} onAction={() => setDialog('rename')}>
                  Rename…
                </MenuItem>
                <MenuItem icon={Trash2} danger onAction={() => setDialog('delete')}>
                  Delete the series…
                </MenuItem>
              </Menu>
            </div>
            {dialog === 'rename' && (
              <NameDialog
                title="Rename the series"
                description="The runs that are named after it follow."
                initial={name}
                maxLength={NAME_LIMIT}
                onSave={(typed) => api.series.rename({ seriesId, name: typed })}
                onClose={close}
              />
            )}
            {dialog === 'delete' && <DeleteDialog kind="series" id={seriesId} name={name} onClose={close} />}
          </td>
        </tr>
      </tbody>
      {isOpen && children}
    </>
  )
}
