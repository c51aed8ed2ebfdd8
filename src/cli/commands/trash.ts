import { Command } from 'commander'
import { contentsInWords, restoredInWords, TRASH_KINDS, type TrashItem } from '../../contract/workspace.ts'
import { InputError } from '../../core/errors.ts'
import { formatBytes, formatDate, plural } from '../../core/format.ts'
import { startCompacting } from '../../engine/api/workspace.ts'
import { deleteDataset } from '../../engine/datasets/delete-dataset.ts'
import { restore, trashWithContents } from '../../engine/datasets/restore.ts'
import { findRun } from '../../engine/store/runs.ts'
import { findSeries } from '../../engine/store/series.ts'
import { contentsOf, findTrashItem, listTrash, moveToTrash } from '../../engine/store/trash.ts'
import { write } from '../../engine/store/write.ts'
import { action } from '../action.ts'
import { followJob } from '../follow-job.ts'
import { listing } from '../listing.ts'

type Names = Partial<Record<TrashItem['kind'], string | undefined>>

/** The one thing that the argument or an option names. */
function named({ run, series, dataset, set, import: imported }: Names): Pick<TrashItem, 'kind' | 'name'> {
  const given = Object.entries({ run, series, dataset, set, import: imported }).filter(([, name]) => name !== undefined)
  const [first] = given as [TrashItem['kind'], string][]
  if (!first || given.length > 1) throw new InputError('Name one run, or use one of the options.')
  return { kind: first[0], name: first[1] }
}

export function deleteCommand(): Command {
  return new Command('delete')
    .description('move a run, a series or a dataset to the trash')
    .argument('[run]')
    .option('--series <name>', 'a series, with all its runs')
    .option('--dataset <name>', 'a dataset that has no runs')
    .action(
      action<Names>(async ({ context: { db, runner }, args: [run], options }) => {
        const { kind, name } = named({ ...options, run })
        const { trashId } = await (kind === 'run'
          ? runner.delete(findRun(db, name).id)
          : write(db, () =>
              kind === 'series' ? moveToTrash(db, kind, findSeries(db, name)) : deleteDataset(db, { dataset: name }),
            ))
        const contents = contentsOf(db, kind, findTrashItem(db, trashId).itemId)
        const text = `Moved "${name}" to the trash, with ${contentsInWords(contents)}. "restore" brings it back.`
        return { json: { kind, name, trashId, contents }, text }
      }),
    )
}

export function restoreCommand(): Command {
  return new Command('restore')
    .description('bring back the last deleted thing of that name, or undo an import')
    .argument('[run]')
    .option('--series <name>', 'a series')
    .option('--dataset <name>', 'a dataset')
    .option('--set <name>', 'a review set')
    .option('--import <dataset>', "undo the last import that changed or removed this dataset's samples")
    .action(
      action<Names>(({ context: { db }, args: [run], options }) => {
        const { kind, name } = named({ ...options, run })
        const item = listTrash(db).find((each) => each.kind === kind && each.name === name)
        if (!item)
          throw new InputError(`The trash holds no ${kind} "${name}". "groundscope trash" lists what it holds.`)
        const restored = restore(db, item.id)
        return { json: restored, text: restoredInWords(restored) }
      }),
    )
}

export function trashCommand(): Command {
  return new Command('trash').description('list what can be restored, newest first').action(
    action(({ context: { db } }) => {
      const items = trashWithContents(db)
      const rows = items.map(({ name, kind, contents, deletedAt }) => [
        name,
        TRASH_KINDS[kind],
        contentsInWords(contents),
        formatDate(deletedAt),
      ])
      return { json: items, text: listing('Trash', ['name', 'kind', 'holds', 'since'], rows, 'The trash is empty.') }
    }),
  )
}

export function compactCommand(): Command {
  return new Command('compact')
    .description('empty the trash for good, drop the calls that no run uses, and give the space back')
    .action(
      action(async ({ context }) => {
        const compacted = await followJob(startCompacting(context))
        const { emptied, droppedCalls, bytesBefore, bytesAfter } = compacted
        const text = `Removed ${plural(emptied, 'item')} from the trash and ${plural(droppedCalls, 'unused call')}. The database and its snapshots went from ${formatBytes(bytesBefore)} to ${formatBytes(bytesAfter)}.`
        return { json: compacted, text }
      }),
    )
}
