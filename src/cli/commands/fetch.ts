import { createInterface } from 'node:readline/promises'
import { Argument, Command } from 'commander'
import { BENCHMARKS, type Benchmark } from '../../contract/data-formats.ts'
import type { FetchPlan } from '../../contract/datasets.ts'
import { formatCount, plural } from '../../core/format.ts'
import { planFetch } from '../../engine/datasets/fetch/sources.ts'
import { action } from '../action.ts'
import { datasetOutput, importing } from '../data-output.ts'
import { repeatable, wholeNumber } from '../options.ts'

interface Options {
  split?: string[]
  limit?: number
  name?: string
  yes?: boolean
  dryRun?: boolean
}

export function fetchCommand(): Command {
  return new Command('fetch')
    .description('download RefCOCO annotations and the images that they need, and import them')
    .addArgument(new Argument('<benchmark>').choices(BENCHMARKS))
    .option('--split <split>', 'val, testA, testB or test; repeatable (default: all)', repeatable)
    .option('--limit <n>', 'only the first n samples of each split', wholeNumber(1))
    .option('--name <name>', "the dataset's name (default: the benchmark's)")
    .option('--yes', 'do not ask before downloading')
    .option('--dry-run', 'only show the size, the sources and the licence')
    .action(
      action<Options>(async ({ context, args, options }) => {
        const choice = { benchmark: args[0] as Benchmark, splits: options.split ?? [], limit: options.limit }
        const plan = planFetch(choice)
        if (options.dryRun) return { json: plan, text: describe(plan) }
        console.error(describe(plan))
        if (!options.yes && process.stdin.isTTY && !(await agrees())) throw new Error('Nothing was downloaded.')
        const fetched = await importing(context, 'fetchRefCoco', { ...choice, name: options.name })
        return { ...datasetOutput(fetched), failed: fetched.failedDownloads > 0 }
      }),
    )
}

function describe(plan: FetchPlan): string {
  return [
    `${plan.splits.join(', ')}: ${plural(plan.samples, 'sample')} and at most ${plural(plan.maxImages, 'image')}, about ${formatCount(Math.ceil(plan.estimatedBytes / 1e6))} MB.`,
    `Annotations from ${plan.annotationsUrl}`,
    `Images from ${plan.imagesUrl}`,
    ...plan.licences,
  ].join('\n')
}

async function agrees(): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  try {
    return /^(y(es)?)?$/i.test((await terminal.question('Download? [Y/n] ')).trim())
  } finally {
    terminal.close()
  }
}
