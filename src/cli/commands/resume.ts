import { Command } from 'commander'
import { findRun } from '../../engine/store/runs.ts'
import { action } from '../action.ts'
import { followRun } from '../follow-run.ts'
import { type ConfigOptions, patchesOf, withConfigOptions } from '../options.ts'

export function resumeCommand(): Command {
  const command = new Command('resume')
    .description('finish a run and try its failed samples again; limits, keys and concurrency may change')
    .argument('<run>')
  return withConfigOptions(command).action(
    action<ConfigOptions>(({ context, args: [name = ''], options }) =>
      followRun(context, findRun(context.db, name).id, patchesOf(options)),
    ),
  )
}
