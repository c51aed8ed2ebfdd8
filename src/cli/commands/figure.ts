import { resolve } from 'node:path'
import { Argument, Command } from 'commander'
import type { Figure } from '../../contract/figures.ts'
import { InputError } from '../../core/errors.ts'
import { CHART_NAMES } from '../../engine/analysis/figures/named-charts.ts'
import { typedFilter } from '../../engine/exports/choose.ts'
import type { Database } from '../../engine/store/database.ts'
import { findRun, type Run } from '../../engine/store/runs.ts'
import { findSample } from '../../engine/store/samples.ts'
import { action } from '../action.ts'
import { repeatable } from '../options.ts'
import { saveFigure } from '../save-figure.ts'
import { labelsOption } from '../scoring-options.ts'

interface Options {
  out: string
  sample?: string[]
  filter?: string
  field?: string
  split?: string
}

const OWNERS = { sample: 'panel', filter: 'accuracy', field: 'field', split: 'recall' } as const

function figureOf(db: Database, kind: string, runs: Run[], options: Options): Figure {
  for (const [option, owner] of Object.entries(OWNERS))
    if (option in options && owner !== kind) throw new InputError(`--${option} goes with the figure "${owner}".`)
  const { sample, filter, field, split } = options
  const runIds = runs.map(({ id }) => id)
  if (kind !== 'panel') return { kind, runIds, filter: typedFilter(filter), field, sweep: { split } }
  if (!sample) throw new InputError('Name each sample of the panel with --sample ID.')
  return { kind, runIds, sampleIds: sample.map((id) => findSample(db, (runs[0] as Run).datasetId, id)) }
}

export function figureCommand(): Command {
  return new Command('figure')
    .description(
      "save a chart, or a panel of samples by runs, as SVG or PDF at the size of a paper's column, or as a page",
    )
    .addArgument(new Argument('<figure>').choices([...CHART_NAMES, 'panel']))
    .argument(
      '<run...>',
      '"accuracy" compares two to six, "panel" and "probes" show up to six, and "recall" one or two',
    )
    .requiredOption('--out <file>', 'ends in .svg, .pdf or .html')
    .option('--sample <id>', 'for "panel"; repeatable', repeatable)
    .option('--filter <filter>', 'for "accuracy": as for compare')
    .option('--field <name>', 'for "field": a name in the metadata of the dataset or the predictions')
    .option('--split <split>', 'for "recall": only this split')
    .addOption(labelsOption())
    .action(
      action<Options>(async ({ context, args: [kind, ...names], options }) => {
        const runs = names.map((name) => findRun(context.db, name))
        const warnings = await saveFigure(context, figureOf(context.db, kind as string, runs, options), options.out)
        return { json: { out: resolve(options.out), warnings }, text: `Wrote ${options.out}.` }
      }),
    )
}
