import { Command } from 'commander'
import type { Report } from '../../contract/analysis.ts'
import { findingsText } from '../../contract/finding-text.ts'
import type { ScoringRule } from '../../core/scoring/score.ts'
import { findingsOf } from '../../engine/analysis/findings/findings.ts'
import { baselinesFor } from '../../engine/analysis/probes/baselines.ts'
import { scoreRun } from '../../engine/analysis/score-run.ts'
import { paperTables } from '../../engine/analysis/tables/paper.ts'
import { baselinesTable } from '../../engine/analysis/tables/probes.ts'
import { renderTables } from '../../engine/analysis/tables/render.ts'
import { summaryOf } from '../../engine/analysis/tables/summary.ts'
import type { EngineContext } from '../../engine/api/context.ts'
import { summariseRun } from '../../engine/runs/summary.ts'
import { findRun } from '../../engine/store/runs.ts'
import { action, type Output, warn } from '../action.ts'
import { ruleOf, type ScoringOptions, withScoringOptions } from '../scoring-options.ts'

export function reportOf(context: EngineContext, key: string | number, rule?: ScoringRule): Report {
  const run = findRun(context.db, key)
  return { ...summariseRun(context, run), ...scoreRun(context.judged, run.id, rule) }
}

/** What a command prints after driving a run, under the labels that the run was made with. */
export async function reportOutput(context: EngineContext, runId: number): Promise<Output> {
  const report = reportOf(context.under(findRun(context.db, runId).labels), runId)
  return { json: report, text: renderTables([summaryOf(report)], 'text') }
}

export function reportCommand(): Command {
  const command = new Command('report')
    .description("a run's findings, accuracy, recall and blame, and the paper's tables with its figures alongside")
    .argument('<run...>', 'each further run adds its rows to the tables')
  return withScoringOptions(command).action(
    action<ScoringOptions>(({ context, args, options }) => {
      const reports = args.map((name) => reportOf(context, name, ruleOf(options)))
      for (const warning of new Set(reports.flatMap(({ warnings }) => warnings))) warn(warning)
      // The other formats are pasted or parsed as tables, and a script asks `findings` for its own.
      const isRead = options.format === 'text' && !options.json
      const baselines = (isRead || options.json ? reports : []).map(({ id }) =>
        baselinesFor(context.judged, { runId: id }, ruleOf(options)),
      )
      const floors = (isRead ? baselines : []).flatMap((own, at) =>
        own.baselines.length > 0 ? baselinesTable(`the samples of ${reports[at]?.name}`, own, context.labels) : [],
      )
      const tables = renderTables([...paperTables(reports), ...floors], options.format)
      const json = reports.map((report, at) => ({ ...report, ...baselines[at] }))
      const findings = (isRead ? reports : [])
        .filter(({ scored }) => scored > 0)
        .map(({ id, name }) => {
          const found = findingsOf(context.judged, { runId: id }, ruleOf(options))
          return `Findings of ${name}\n\n${findingsText({ ...found, leads: [] })}`
        })
      return { json: json.length === 1 ? json[0] : { runs: json }, text: [...findings, tables].join('\n\n') }
    }),
  )
}
