import { Command } from 'commander'
import { InputError } from '../../core/errors.ts'
import { LABEL_SETS } from '../../core/scoring/labels.ts'
import { underBoth } from '../../engine/analysis/ranking-change.ts'
import { accuracyTables } from '../../engine/analysis/tables/accuracy.ts'
import { bothLabelsTables } from '../../engine/analysis/tables/both-labels.ts'
import { renderTables } from '../../engine/analysis/tables/render.ts'
import { action } from '../action.ts'
import { labelsOption, ruleOf, type ScoringOptions, withScoringOptions } from '../scoring-options.ts'
import { reportOf } from './report.ts'

export function tableCommand(): Command {
  const command = new Command('table')
    .description("a paper's table of runs by splits: the best in bold, intervals, and mean and deviation over repeats")
    .argument('<run...>', 'a row each; a run brings its repeats')
    .option('--paper', "add the GroundingAgent paper's rows")
    .option('--no-intervals', 'leave out the 95% intervals')
  const labels = labelsOption(
    'both gives each run under either, and says whether the ranking changes (default: source)',
  ).choices([...LABEL_SETS, 'both'])
  return withScoringOptions(command, labels).action(
    action<ScoringOptions & { paper?: boolean; intervals: boolean; labels?: string }>(({ context, args, options }) => {
      if (options.labels === 'both') {
        if (options.paper)
          throw new InputError("The paper's rows are under the source labels alone. Leave out --paper.")
        const both = underBoth(context.db, [...new Set(args)], ruleOf(options))
        const tables = bothLabelsTables(both, options.intervals, ruleOf(options))
        return { json: { ...both, tables }, text: renderTables(tables, options.format) }
      }
      const reports = [...new Set(args)].map((name) => reportOf(context, name, ruleOf(options)))
      const unscored = reports.find(({ scored }) => scored === 0)
      if (unscored) throw new InputError(`"${unscored.name}" has scored no sample, so it has no row.`)
      const tables = accuracyTables(reports, { paper: !!options.paper, intervals: options.intervals, isForPrint: true })
      return { json: { scoredAgainst: context.labels, tables }, text: renderTables(tables, options.format) }
    }),
  )
}
