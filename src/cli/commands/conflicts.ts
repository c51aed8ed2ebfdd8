import { Command, Option } from 'commander'
import type { Conflict, Settlement } from '../../contract/annotate.ts'
import type { LabelVerdict } from '../../core/audit/verdicts.ts'
import { InputError } from '../../core/errors.ts'
import { plural } from '../../core/format.ts'
import { toXyxy } from '../../core/geometry/box.ts'
import { listConflicts, reopenConflicts, settleConflict } from '../../engine/store/conflicts.ts'
import { findDataset } from '../../engine/store/datasets.ts'
import { findSample } from '../../engine/store/samples.ts'
import { write } from '../../engine/store/write.ts'
import { action } from '../action.ts'
import { listing } from '../listing.ts'

function sideOf({ field, ...conflict }: Conflict, side: Settlement['keep']): string {
  const { truth, expression, also, verdicts } = conflict[side]
  const values: Partial<Record<LabelVerdict, unknown>> = {
    'wrong-box': truth?.map(toXyxy),
    'wrong-words': expression,
    ambiguous: also.map(toXyxy),
  }
  if (field !== 'verdict') return JSON.stringify(values[field === 'truth' ? 'wrong-box' : 'wrong-words']) ?? 'none'
  return verdicts.map((verdict) => [verdict, JSON.stringify(values[verdict])].join(' ').trim()).join(', ')
}

export function conflictsCommand(): Command {
  return new Command('conflicts')
    .description("list or settle a colleague's corrections and errata that differ from yours")
    .argument('[id...]', 'only these samples')
    .requiredOption('--dataset <name>', 'the dataset')
    .addOption(new Option('--keep <whose>', 'settle them').choices(['mine', 'theirs']))
    .option('--reopen', 'undo the settling of these samples: what was turned down is a conflict again')
    .action(
      action<{ dataset: string; keep?: Settlement['keep']; reopen?: boolean }>(
        async ({ context: { db }, args: ids, options }) => {
          const { dataset, keep } = options
          const datasetId = findDataset(db, dataset).id
          if (options.reopen && (ids.length === 0 || keep))
            throw new InputError('--reopen takes the ids of samples, and no --keep.')
          if (options.reopen)
            await write(db, () => {
              const closed = ids.find((id) => !reopenConflicts(db, findSample(db, datasetId, id)))
              if (closed !== undefined) throw new InputError(`Nothing was turned down for the sample "${closed}".`)
            })
          const all = listConflicts(db, datasetId)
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
        },
      ),
    )
}
