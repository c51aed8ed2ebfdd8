import { Command, InvalidArgumentError } from 'commander'
import { DEFAULT_CONTROL, type RunRequest } from '../../contract/runs.ts'
import type { Pair } from '../../core/comparison/pair.ts'
import { compareRuns } from '../../engine/analysis/compare-runs.ts'
import type { EngineContext } from '../../engine/api/context.ts'
import { filteredSampleIds } from '../../engine/browse/sample-index.ts'
import { typedFilter } from '../../engine/exports/choose.ts'
import { createRun, findSameRun, withFilteredIds } from '../../engine/runs/create-run.ts'
import { estimateRun } from '../../engine/runs/estimate.ts'
import { findRun } from '../../engine/store/runs.ts'
import { trialFactsOf } from '../../engine/store/trials.ts'
import { action, type Output } from '../action.ts'
import { followRun, retryInWords, shellWord } from '../follow-run.ts'
import { type DifferenceOption, forecastOf, withDifferenceOption } from '../forecast.ts'
import { type ConfigOptions, patchesOf, repeatable, wholeNumber, withConfigOptions } from '../options.ts'
import { labelsOption } from '../scoring-options.ts'

type Options = ConfigOptions &
  Omit<RunRequest, 'patches' | 'sampleIds' | 'filter'> &
  DifferenceOption & { filter?: string; estimate?: boolean; resume?: boolean }

function parseShard(text: string): RunRequest['shard'] {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : []
  if (index < 1 || index > count) throw new InvalidArgumentError('Expected I/N with I from 1 to N, such as 2/8.')
  return { index, count }
}

/** A finished trial's output, with what it projects and how to go on. */
export function withProjection(context: EngineContext, runId: number, output: Output): Output {
  const { judged: db } = context.under(findRun(context.db, runId).labels)
  const baseId = trialFactsOf(db, runId)?.baseId
  if (!baseId || output.failed) return output
  const [{ a, trial, projected, sentence }] = compareRuns(db, [runId, baseId]).pairs as [Pair]
  const next = `For all the samples, paying only for the rest: groundscope run --from ${shellWord(a)} --full --name NAME`
  const retry = retryInWords([runId, baseId].map((id) => findRun(db, id)))
  return {
    json: { ...(output.json as object), outcome: trial, projected },
    text: `${output.text}\n\n${sentence}\n${trial?.errors ? retry : next}`,
  }
}

export function runCommand(): Command {
  const command = new Command('run')
    .description('ground the samples of a dataset, and score the results')
    .requiredOption('--name <run>', 'a name for the run')
    .option('--dataset <name>', 'the dataset; with --from, that of the earlier run')
    .option('--from <run>', "start from this run's samples and config")
    .option('--filter <filter>', 'only samples that pass, as the grid spells it; with --from, a trial on them')
    .option(
      '--control <n>',
      `a trial's random samples from the rest of that run (default: ${DEFAULT_CONTROL})`,
      wholeNumber(0),
    )
    .option('--full', 'with a trial as --from: all the samples of the run that it was drawn from')
    .option('--reuse <run>', "also use this run's stored replies; repeatable", repeatable)
    .option('--fresh', 'with --from: ask every server again, even where the config changes')
    .option('--split <split>', 'only this split')
    .option('--limit <n>', 'only the first N samples', wholeNumber(1))
    .option('--seed <s>', "with --limit, a repeatable random N; also draws a trial's control", wholeNumber(0))
    .option('--shard <i/n>', 'only part I of N, split by image', parseShard)
    .addOption(
      labelsOption(
        'with corrected: ask the corrected words, and no dropped sample (default: those of --from, else source)',
      ),
    )
    .option('--resume', 'if this very run exists, go on with it')
    .option('--estimate', 'print the expected calls, tokens and cost, and run nothing')
  return withConfigOptions(withDifferenceOption(command)).action(
    action<Options>(async ({ context, options }) => {
      const { db } = context
      const filter = options.filter === undefined ? undefined : typedFilter(options.filter)
      const labels = options.labels ?? (options.from === undefined ? 'source' : findRun(db, options.from).labels)
      const asked = { ...options, labels, filter, patches: patchesOf(options) }
      const request = await withFilteredIds(db, asked, (wanted) =>
        filteredSampleIds(context.under(labels).judged, wanted),
      )
      const existing = options.resume && !options.estimate ? findSameRun(db, request) : undefined
      if (existing) return withProjection(context, existing.id, await followRun(context, existing.id, request.patches))
      const estimate = await estimateRun(context, request)
      const forecast = forecastOf(estimate, options)
      if (options.estimate) return { json: { ...estimate, ...forecast.json }, text: forecast.text }
      const runId = await createRun(context, request)
      console.error(forecast.text)
      return withProjection(context, runId, await followRun(context, runId))
    }),
  )
}
