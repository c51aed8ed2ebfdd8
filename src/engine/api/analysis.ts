import { implement, type Router } from '@orpc/server'
import { analysisContract } from '../../contract/analysis.ts'
import type { AnalysisOperations } from '../children/analysis.ts'
import type { EngineContext } from '../context.ts'
import { Child } from '../process/child.ts'
import { summariseRun } from '../runs/summary.ts'
import { findRun } from '../store/runs.ts'

export function analysisRouter(context: EngineContext): Router<typeof analysisContract, object> {
  const { db, workspace } = context
  const os = implement(analysisContract)
  const child = context.keep(new Child<AnalysisOperations>('analysis'))
  return {
    report: os.report.handler(async ({ input }) => ({
      ...summariseRun(context, findRun(db, input.runId)),
      ...(await child.call('scoreRun', { workspace, ...input })),
    })),
  }
}
