import { Command } from 'commander'
import { findingsText } from '../../contract/finding-text.ts'
import { InputError } from '../../core/errors.ts'
import { findingsOf } from '../../engine/analysis/findings/findings.ts'
import { typedFilter } from '../../engine/exports/choose.ts'
import { findRun } from '../../engine/store/runs.ts'
import { action } from '../action.ts'
import { type RuleOptions, ruleOf, withRuleOptions } from '../scoring-options.ts'

export function findingsCommand(): Command {
  const command = new Command('findings')
    .description("search for a run's weak groups and habits, or for where its gap to another run changes")
    .argument('<run>')
    .option('--versus <run>', 'the other run; a difference is the first minus this')
    .option('--filter <filter>', 'search only these samples, as in the address of the grid, such as "split=val"')
  return withRuleOptions(command).action(
    action<RuleOptions & { versus?: string; filter?: string }>(({ context: { judged: db }, args, options }) => {
      const { versus, filter } = options
      const run = findRun(db, args[0] as string)
      const versusId = versus === undefined ? undefined : findRun(db, versus).id
      const found = findingsOf(db, { runId: run.id, versusId, filter: typedFilter(filter) }, ruleOf(options))
      if (found.samples === 0) {
        const scorers = found.versus ? `both "${run.name}" and "${found.versus.name}" have` : `"${run.name}" has`
        throw new InputError(`There is no sample that ${scorers} scored${filter ? ' and that passes the filter' : ''}.`)
      }
      return { json: found, text: findingsText(found) }
    }),
  )
}
