import { implement, type Router } from '@orpc/server'
import { type RunRequest, runsContract } from '../../contract/runs.ts'
import { carriedOver } from '../../core/methods/schema.ts'
import { createRun, withFilteredIds } from '../runs/create-run.ts'
import { estimateRun } from '../runs/estimate.ts'
import { summariseRun } from '../runs/summary.ts'
import { findRun, listRuns, renameRun } from '../store/runs.ts'
import { write } from '../store/write.ts'
import type { EngineContext } from './context.ts'

export function runsRouter(context: EngineContext): Router<typeof runsContract, object> {
  const { db, runner } = context
  const resolved = ({ labels = context.labels, ...request }: RunRequest): Promise<RunRequest> =>
    withFilteredIds(db, { ...request, labels }, (filter) => context.under(labels).filters.call('ids', { filter }))
  const os = implement(runsContract)
  return {
    list: os.list.handler(({ input }) =>
      listRuns(db)
        .filter(({ probe }) => input?.withProbes || !probe)
        .map((run) => summariseRun(context, run)),
    ),
    get: os.get.handler(({ input }) => {
      const run = findRun(db, input.runId)
      return { ...summariseRun(context, run), record: run.record, settings: run.settings && carriedOver(run.settings) }
    }),
    estimate: os.estimate.handler(async ({ input }) => estimateRun(context, await resolved(input))),
    start: os.start.handler(async ({ input }) => {
      const runId = await createRun(context, await resolved(input))
      await runner.start(runId)
      return { runId }
    }),
    pause: os.pause.handler(({ input }) => runner.pause(input.runId, input)),
    resume: os.resume.handler(async ({ input }) => void (await runner.start(input.runId, input.patches, input.moved))),
    rename: os.rename.handler(({ input }) => write(db, () => renameRun(db, input.runId, input.name))),
    delete: os.delete.handler(({ input }) => runner.delete(input.runId)),
  }
}
