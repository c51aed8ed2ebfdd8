import { Command } from 'commander'
import { examples } from '../../core/format.ts'
import { mergeWorkspaces } from '../../engine/exports/merge-workspaces.ts'
import type { MergedRun } from '../../engine/runs/merge-shards.ts'
import { action, warn } from '../action.ts'

function describe({ name, total, finished, errors, missing }: MergedRun): string {
  const failed = errors > 0 ? `, ${errors} of them failed` : ''
  const rest = missing.length > 0 ? ` Missing: ${examples(missing, 20)}.` : ''
  return `${name}: ${finished} of ${total} samples${failed}.${rest}`
}

export function mergeCommand(): Command {
  return new Command('merge')
    .description("join the shards in other workspaces into this workspace's runs")
    .argument('<workspaces...>')
    .action(
      action<{ takeOver?: boolean }>(({ context, args, options }) => {
        const { runs, warnings } = mergeWorkspaces(context.db, context.workspace, args, options.takeOver)
        warnings.forEach(warn)
        return {
          json: { runs, warnings },
          text: runs.map(describe).join('\n'),
          failed: runs.some(({ missing }) => missing.length > 0),
        }
      }),
    )
}
