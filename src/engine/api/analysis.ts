import { implement, type Router } from '@orpc/server'
import { analysisContract, type Report } from '../../contract/analysis.ts'
import { capsFor, createExperiment, estimateExperiment, outlineOf, planExperiment } from '../analysis/experiment.ts'
import { drawFigure } from '../analysis/figures/draw-figure.ts'
import type { Queries } from '../analysis/queries.worker.ts'
import { accuracyTables } from '../analysis/tables/accuracy.ts'
import { bothLabelsTables } from '../analysis/tables/both-labels.ts'
import { paperTables } from '../analysis/tables/paper.ts'
import { renderTables } from '../analysis/tables/render.ts'
import type { JobControl } from '../jobs/jobs.ts'
import { hasWorkLeft } from '../runs/resumable.ts'
import { summariseRun } from '../runs/summary.ts'
import { findRun } from '../store/runs.ts'
import type { EngineContext } from './context.ts'

export function analysisRouter(context: EngineContext): Router<typeof analysisContract, object> {
  const { db, jobs, runner } = context
  const os = implement(analysisContract)
  const queries = context.worker<Queries>('queries')
  const ofBoth = context.labels === 'source' ? queries : context.under('source').worker<Queries>('queries')
  // Reading traces takes seconds, which no report should wait for.
  const sweeper = context.worker<Queries>('queries')
  // Not tied to its request: a slider gives up one request for the next, which needs the same traces.
  const asSweep = <Result>(work: (job: JobControl) => Promise<Result>): Promise<Result> =>
    jobs.start({ kind: 'sweep', title: 'Sweep' }, work).ended
  const reportOn = async (runId: number): Promise<Report> => ({
    ...summariseRun(context, findRun(db, runId)),
    ...(await queries.call('scoreRun', runId)),
  })
  return {
    report: os.report.handler(({ input }) => reportOn(input.runId)),
    tables: os.tables.handler(async ({ input }) =>
      renderTables(paperTables([await reportOn(input.runId)]), input.format),
    ),
    table: os.table.handler(async ({ input: { runIds, format, ...options } }) =>
      renderTables(accuracyTables(await Promise.all(runIds.map(reportOn)), { ...options, isForPrint: true }), format),
    ),
    bothLabels: os.bothLabels.handler(({ input }) => ofBoth.call('underBoth', input.runIds)),
    bothLabelsTables: os.bothLabelsTables.handler(async ({ input }) =>
      renderTables(bothLabelsTables(await ofBoth.call('underBoth', input.runIds)), input.format),
    ),
    prompts: os.prompts.handler(() => queries.call('promptHistories', undefined)),
    figure: os.figure.handler(async ({ input: { figure, format, name } }) => {
      const { bytes, warnings } = await drawFigure(context, figure, format)
      const fileName = `${name.replace(/[^\p{L}\p{N}+_-]+/gu, '-').slice(-80)}.${format}`
      return { file: new File([Buffer.from(bytes)], fileName, { type: 'application/octet-stream' }), warnings }
    }),
    breakdown: os.breakdown.handler(({ input }) => queries.call('breakDown', input.runId)),
    sweep: os.sweep.handler(({ input }) => asSweep((job) => sweeper.call('sweep', input, job))),
    missed: os.missed.handler(({ input }) => asSweep((job) => sweeper.call('missed', input, job))),
    planExperiment: os.planExperiment.handler(async ({ input }) => {
      const experiment = await planExperiment(context, input)
      return { ...outlineOf(experiment), estimate: await estimateExperiment(context, experiment) }
    }),
    startExperiment: os.startExperiment.handler(async ({ input }) => {
      const experiment = await planExperiment(context, input)
      const runs = await createExperiment(context, experiment)
      for (const run of runs)
        if (hasWorkLeft(run) && !runner.isRunning(run.id)) await runner.start(run.id, capsFor(experiment, run))
      return { runIds: [...new Set([experiment.source, ...runs].map(({ id }) => id))], notes: experiment.notes }
    }),
  }
}
