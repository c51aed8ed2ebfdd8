import { Command, InvalidArgumentError } from 'commander'
import { serverUrlSchema } from '../../core/config/settings.ts'
import type { Move } from '../../core/runs/moved.ts'
import { findRun } from '../../engine/store/runs.ts'
import { action } from '../action.ts'
import { followRun } from '../follow-run.ts'
import { type ConfigOptions, patchesOf, withConfigOptions } from '../options.ts'
import { withProjection } from './run.ts'

function addMove(text: string, earlier: Move[] = []): Move[] {
  const [from = '', to = ''] = text.split(/=(?=https?:)/)
  if ([from, to].every((url) => serverUrlSchema.safeParse(url).success)) return [...earlier, { from, to }]
  throw new InvalidArgumentError('Expected OLD_URL=NEW_URL, such as http://node1:8000=http://node7:8000.')
}

export function resumeCommand(): Command {
  const command = new Command('resume')
    .description('finish a run and try its failed samples again; limits, keys and concurrency may change')
    .argument('<run>')
    .option('--moved <old=new>', 'the same server is at a new address, and keeps its stored calls; repeatable', addMove)
  return withConfigOptions(command).action(
    action<ConfigOptions & { moved?: Move[] }>(async ({ context, args: [name = ''], options }) => {
      const { id } = findRun(context.db, name)
      return withProjection(context, id, await followRun(context, id, patchesOf(options), options.moved))
    }),
  )
}
