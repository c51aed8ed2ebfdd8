import { implement, type Router } from '@orpc/server'
import { compareContract } from '../../contract/compare.ts'
import type { AnalysisOperations } from '../children/analysis.ts'
import type { EngineContext } from '../context.ts'
import { Child } from '../process/child.ts'

export function compareRouter(context: EngineContext): Router<typeof compareContract, object> {
  const { workspace } = context
  const os = implement(compareContract)
  const child = context.keep(new Child<AnalysisOperations>('analysis'))
  return {
    runs: os.runs.handler(({ input }) => child.call('compareRuns', { workspace, ...input })),
  }
}
