import { implement, type Router } from '@orpc/server'
import { compareContract } from '../../contract/compare.ts'
import { cardOf, idsInRuns } from '../analysis/sample-lists.ts'
import { comparisonTables } from '../analysis/tables/comparison.ts'
import { renderTables } from '../analysis/tables/render.ts'
import type { AnalysisOperations } from '../children/analysis.ts'
import type { EngineContext } from '../context.ts'
import { Child } from '../process/child.ts'
import { loadSample } from '../store/samples.ts'

export function compareRouter(context: EngineContext): Router<typeof compareContract, object> {
  const { db, workspace } = context
  const os = implement(compareContract)
  const child = context.keep(new Child<AnalysisOperations>('analysis'))
  return {
    runs: os.runs.handler(({ input }) => child.call('compareRuns', { workspace, ...input })),
    tables: os.tables.handler(async ({ input: { runIds, format } }) =>
      renderTables(comparisonTables(await child.call('compareRuns', { workspace, runIds })), format),
    ),
    list: os.list.handler(({ input }) => child.call('listSamples', { workspace, ...input })),
    cards: os.cards.handler(({ input }) => input.sampleIds.map((id) => cardOf(db, id, input.runIds))),
    twins: os.twins.handler(({ input }) => idsInRuns(db, loadSample(db, input.sampleId), input.runIds)),
  }
}
