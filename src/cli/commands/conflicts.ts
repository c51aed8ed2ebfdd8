import { Command, Option } from 'commander'
import type { Conflict, Settlement } from '../../contract/annotate.ts'
import { InputError } from '../../core/errors.ts'
import { plural } from '../../core/format.ts'
import { toXyxy } from '../../core/geometry/box.ts'
import { listConflicts, settleConflict } from '../../engine/store/conflicts.ts'
import { findDataset } from '../../engine/store/datasets.ts'
import { write } from '../../engine/store/write.ts'
import { action } from '../action.ts'
import { listing } from '../listing.ts'

const sideOf = (conflict: Conflict, side: Settlement['keep']): string =>
  JSON.stringify(conflict.field === 'truth' ? conflict[side].truth?.map(toXyxy) : conflict[side].expression) ?? 'none'

export function conflictsCommand(): Command {
  return new Command('conflicts')
    .description("list or settle a colleague's corrections that differ from yours")
    .argument('[id...]', 'only these samples')
    .requiredOption('--dataset <name>', 'the dataset')
    .addOption(new Option('--keep <whose>', 'settle them').choices(['mine', 'theirs']))
    .action(
      action<{ dataset: string; keep?: Settlement['keep'] }>(async ({ context: { db }, args: ids, options }) => {
        const { dataset, keep } = options
        const all = listConflicts(db, findDataset(db, dataset).id)
        const unknown = ids.find((id) => !all.some(({ sourceId }) => sourceId === id))
        if (unknown !== undefined) throw new InputError(`The sample "${unknown}" has no conflict.`)
        const conflicts = all.filter(({ sourceId }) => ids.length === 0 || ids.includes(sourceId))
        if (!keep) {
          const rows = conflicts.map((each) => [each.sourceId, sideOf(each, 'mine'), sideOf(each, 'theirs')])
          return {
            json: conflicts,
            text: listing('Conflicts', ['id', 'mine', 'theirs'], rows, 'There are no conflicts.'),
          }
        }
        await write(db, () => {
          for (const conflict of conflicts) settleConflict(db, { ...conflict, keep })
        })
        return { json: conflicts, text: `Settled ${plural(conflicts.length, 'conflict')}.` }
      }),
    )
}
