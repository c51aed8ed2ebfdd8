import { Command } from 'commander'
import type { EngineContext } from '../../engine/context.ts'
import { summariseRun } from '../../engine/runs/summary.ts'
import { findRun } from '../../engine/store/runs.ts'
import { action, type Output } from '../action.ts'

export async function reportOutput(context: EngineContext, runId: number): Promise<Output> {
  const { db } = context
  const summary = summariseRun(context, findRun(db, runId))
  const candidateRecall = db.prepare('SELECT avg(recalled) FROM results WHERE run_id = ?').pluck().get(runId)
  const blames = db
    .prepare<[number], [string, number]>(
      'SELECT blame, count(*) FROM results WHERE run_id = ? AND blame IS NOT NULL GROUP BY blame',
    )
    .raw()
    .all(runId)
  const json = { ...summary, candidateRecall, blame: Object.fromEntries(blames) }
  return { json, text: `${summary.name}: ${summary.correct} of ${summary.scored} correct` }
}

export function reportCommand(): Command {
  return new Command('report')
    .description("a run's accuracy, candidate recall and blame")
    .argument('<run>')
    .action(action(({ context, args: [name = ''] }) => reportOutput(context, findRun(context.db, name).id)))
}
