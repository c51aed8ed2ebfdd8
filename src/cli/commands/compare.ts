import { Command } from 'commander'
import type { Comparison } from '../../contract/compare.ts'
import { DEFAULT_DIFFERENCE, samplesNeeded } from '../../core/comparison/sample-size.ts'
import { InputError } from '../../core/errors.ts'
import { STANDARD_RULE } from '../../core/scoring/score.ts'
import { compareRuns } from '../../engine/analysis/compare-runs.ts'
import { findCompared } from '../../engine/analysis/shared-samples.ts'
import { comparisonTables } from '../../engine/analysis/tables/comparison.ts'
import { renderTables } from '../../engine/analysis/tables/render.ts'
import { typedFilter } from '../../engine/exports/choose.ts'
import { action, warn } from '../action.ts'
import { retryInWords } from '../follow-run.ts'
import { type DifferenceOption, withDifferenceOption } from '../forecast.ts'
import { type PageOptions, savePage, wantsPage, withPageOptions } from '../save-page.ts'
import { ruleOf, type ScoringOptions, withScoringOptions } from '../scoring-options.ts'

/** The fields of the first pair also stand at the top. */
export function comparisonJson(comparison: Comparison, difference = DEFAULT_DIFFERENCE): object {
  const variance = comparison.pairs[0]?.variance
  const needed = variance ? { difference, samples: samplesNeeded(difference, variance) } : null
  return { ...comparison.pairs[0], ...comparison, samplesNeeded: needed }
}

export function compareCommand(): Command {
  const command = new Command('compare')
    .description('compare two to six runs on the samples they share; a difference is A minus B')
    .argument('<run...>')
    .option(
      '--filter <filter>',
      'as in the address of the grid, such as "wording=position"; results are those of the first run',
    )
    .option('--without-errors', 'leave out each sample on which any of the runs has an error')
    .option('--out <file>', 'write a page to send, ending in .html')
  return withScoringOptions(withDifferenceOption(withPageOptions(command))).action(
    action<ScoringOptions & PageOptions & DifferenceOption & { filter?: string; withoutErrors?: boolean }>(
      ({ context, args, options }) => {
        const filter = { ...typedFilter(options.filter), withoutErrors: options.withoutErrors }
        if (wantsPage(options)) {
          if (options.iou !== STANDARD_RULE.threshold || options.atLeast)
            throw new InputError('A page is scored at IoU above 0.5. Leave out --iou and --at-least.')
          return savePage(context, { runIds: findCompared(context.db, args).map(({ id }) => id), filter }, options)
        }
        const comparison = compareRuns(context.judged, args, ruleOf(options), filter)
        if (comparison.pairs.some(({ errors }) => errors > 0))
          warn(`${retryInWords(findCompared(context.db, args))}. To leave those samples out, add --without-errors.`)
        if (comparison.shared === 0) {
          throw new InputError(
            `These runs share no labelled sample that all have finished${options.filter ? ' and that passes the filter' : ''}. Across datasets, a sample is shared when its id, image and ground-truth box agree.`,
          )
        }
        return {
          json: comparisonJson(comparison, options.difference),
          text: renderTables(comparisonTables(comparison, options.difference), options.format),
        }
      },
    ),
  )
}
