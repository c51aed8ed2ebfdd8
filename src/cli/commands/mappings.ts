import { Command, Option } from 'commander'
import { FILE_KINDS, type FileKind } from '../../core/mapping/mapping.ts'
import { deleteMapping, listMappings } from '../../engine/store/mappings.ts'
import { write } from '../../engine/store/write.ts'
import { action } from '../action.ts'
import { optionsOf } from '../mapping-options.ts'

export function mappingsCommand(): Command {
  return new Command('mappings')
    .description('list the saved mappings, newest first, or delete one')
    .option('--delete <name>', 'delete this one; what was imported by it stays')
    .addOption(new Option('--kind <kind>', 'only those for this kind of file').choices(FILE_KINDS))
    .action(
      action<{ delete?: string; kind?: FileKind }>(async ({ context: { db }, options: { delete: name, kind } }) => {
        if (name !== undefined) {
          const deleted = await write(db, () => deleteMapping(db, name, kind))
          return {
            json: deleted,
            text: `Deleted the mapping "${name}". It was:\n  ${optionsOf(deleted.choice).join(' ')}`,
          }
        }
        const saved = listMappings(db, kind)
        const entries = saved.map((one) => `${one.name} (${one.kind})\n  ${optionsOf(one.choice).join(' ')}`)
        return {
          json: saved,
          text: entries.join('\n') || 'No saved mappings. An import with --save-mapping keeps one.',
        }
      }),
    )
}
