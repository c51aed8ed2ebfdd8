import { Command } from 'commander'
import { InputError } from '../../core/errors.ts'
import { accuracyTables } from '../../engine/analysis/tables/accuracy.ts'
import { renderTables } from '../../engine/analysis/tables/render.ts'
import { action } from '../action.ts'
import { ruleOf, type ScoringOptions, withScoringOptions } from '../scoring-options.ts'
import { reportOf } from './report.ts'

export function tableCommand(): Command {
  const command = new Command('table')
    .description("a paper's table of runs by splits: the best in bold, intervals, and mean and deviation over repeats")
    .argument('<run...>', 'a row each; a run brings its repeats')
    .option('--paper', "add the GroundingAgent paper's rows")
    .option('--no-intervals', 'leave out the 95% intervals')
  return withScoringOptions(command).action(
    action<ScoringOptions & { paper?: boolean; intervals: boolean }>(({ context, args, options }) => {
      const reports = [...new Set(args)].map((name) => reportOf(context, name, ruleOf(options)))
      const unscored = reports.find(({ scored }) => scored === 0)
      if (unscored) throw new InputError(`"${unscored.name}" has scored no sample, so it has no row.`)
      const tables = accuracyTables(reports, { paper: !!options.paper, intervals: options.intervals, isForPrint: true })
      return { json: { tables }, text: renderTables(tables, options.format) }
    }),
  )
}
