import { implement, type Router } from '@orpc/server'
import { analysisContract, type Report } from '../../contract/analysis.ts'
import { createExperiment, estimateExperiment, hasWorkLeft, outlineOf, planExperiment } from '../analysis/experiment.ts'
import { paperTables } from '../analysis/tables/paper.ts'
import { renderTables } from '../analysis/tables/render.ts'
import type { AnalysisOperations } from '../children/analysis.ts'
import type { EngineContext } from '../context.ts'
import { Child } from '../process/child.ts'
import { summariseRun } from '../runs/summary.ts'
import { findRun } from '../store/runs.ts'

export function analysisRouter(context: EngineContext): Router<typeof analysisContract, object> {
  const { db, workspace, runner } = context
  const os = implement(analysisContract)
  const child = context.keep(new Child<AnalysisOperations>('analysis'))
  // Reading traces takes seconds, which no report should wait for.
  const sweeper = context.keep(new Child<AnalysisOperations>('analysis'))
  const reportOn = async (runId: number): Promise<Report> => ({
    ...summariseRun(context, findRun(db, runId)),
    ...(await child.call('scoreRun', { workspace, runId })),
  })
  return {
    report: os.report.handler(({ input }) => reportOn(input.runId)),
    tables: os.tables.handler(async ({ input }) =>
      renderTables(paperTables([await reportOn(input.runId)]), input.format),
    ),
    breakdown: os.breakdown.handler(({ input }) => child.call('breakDown', { workspace, ...input })),
    sweep: os.sweep.handler(({ input }) => sweeper.call('sweep', { workspace, ...input })),
    missed: os.missed.handler(({ input }) => sweeper.call('missed', { workspace, ...input })),
    planExperiment: os.planExperiment.handler(async ({ input }) => {
      const experiment = await planExperiment(context, input)
      return { ...outlineOf(experiment), estimate: await estimateExperiment(context, experiment) }
    }),
    startExperiment: os.startExperiment.handler(async ({ input }) => {
      const experiment = await planExperiment(context, input)
      const runs = createExperiment(context, experiment)
      for (const run of runs) if (hasWorkLeft(run) && !runner.isRunning(run.id)) void runner.start(run.id)
      return { runIds: [...new Set([experiment.source, ...runs].map(({ id }) => id))], notes: experiment.notes }
    }),
  }
}
