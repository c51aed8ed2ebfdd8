import { Command, InvalidArgumentError } from 'commander'
import type { Estimate, RunRequest } from '../../contract/runs.ts'
import { createRun, findSameRun } from '../../engine/runs/create-run.ts'
import { estimateRun } from '../../engine/runs/estimate.ts'
import { action } from '../action.ts'
import { followRun } from '../follow-run.ts'
import { type ConfigOptions, patchesOf, wholeNumber, withConfigOptions } from '../options.ts'

type Options = ConfigOptions & Omit<RunRequest, 'patches' | 'sampleIds'> & { estimate?: boolean; resume?: boolean }

function parseShard(text: string): RunRequest['shard'] {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : []
  if (index < 1 || index > count) throw new InvalidArgumentError('Expected I/N with I from 1 to N, such as 2/8.')
  return { index, count }
}

function describe({ samples, calls, promptTokens, completionTokens, cost }: Estimate): string {
  const about = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 2 })
  const price = cost ? `, costing about ${about(cost)}` : ''
  return `${samples} samples: about ${about(calls)} model calls, ${about(promptTokens)} tokens in and ${about(completionTokens)} out${price}.`
}

export function runCommand(): Command {
  const command = new Command('run')
    .description('ground the samples of a dataset, and score the results')
    .requiredOption('--name <run>', 'a name for the run')
    .option('--dataset <name>', 'the dataset; with --from, that of the earlier run')
    .option('--from <run>', "start from this run's samples and config")
    .option('--split <split>', 'only this split')
    .option('--limit <n>', 'only the first N samples', wholeNumber(1))
    .option('--seed <s>', 'with --limit, a repeatable random N', wholeNumber(0))
    .option('--shard <i/n>', 'only part I of N, split by image', parseShard)
    .option('--resume', 'if this very run exists, go on with it')
    .option('--estimate', 'print the expected calls, tokens and cost, and run nothing')
  return withConfigOptions(command).action(
    action<Options>(async ({ context, options }) => {
      const request = { ...options, patches: patchesOf(options) }
      const existing = options.resume && !options.estimate ? findSameRun(context.db, request) : undefined
      if (existing) return followRun(context, existing.id, request.patches)
      const estimate = await estimateRun(context, request)
      if (options.estimate) return { json: estimate, text: describe(estimate) }
      const runId = await createRun(context, request)
      console.error(describe(estimate))
      return followRun(context, runId)
    }),
  )
}
