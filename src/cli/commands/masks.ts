import { Command } from 'commander'
import { plural } from '../../core/format.ts'
import { startFilling } from '../../engine/api/masks.ts'
import { action, warn } from '../action.ts'
import { followJob } from '../follow-job.ts'

export function masksCommand(): Command {
  return new Command('masks')
    .description('give a SAM mask to each sample of a dataset that has a box and no mask')
    .argument('<dataset>')
    .action(
      action(async ({ context, args }) => {
        const filled = await followJob(startFilling(context, args[0] as string))
        for (const warning of filled.warnings) warn(warning)
        return { json: filled, text: `Made ${plural(filled.made, 'mask')}, model-labelled.` }
      }),
    )
}
