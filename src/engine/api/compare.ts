import { implement, type Router } from '@orpc/server'
import { compareContract } from '../../contract/compare.ts'
import type { Queries } from '../analysis/queries.worker.ts'
import { cardOf, idsInRuns } from '../analysis/sample-lists.ts'
import { comparisonTables } from '../analysis/tables/comparison.ts'
import { renderTables } from '../analysis/tables/render.ts'
import { loadSample } from '../store/samples.ts'
import type { EngineContext } from './context.ts'

export function compareRouter(context: EngineContext): Router<typeof compareContract, object> {
  const { judged: db } = context
  const os = implement(compareContract)
  const queries = context.worker<Queries>('queries')
  return {
    runs: os.runs.handler(({ input }) => queries.call('compareRuns', input)),
    tables: os.tables.handler(async ({ input: { format, ...compared } }) =>
      renderTables(comparisonTables(await queries.call('compareRuns', compared)), format),
    ),
    list: os.list.handler(({ input }) => queries.call('listSamples', input)),
    groups: os.groups.handler(({ input }) => queries.call('groupSamples', input)),
    cards: os.cards.handler(({ input }) => input.sampleIds.map((id) => cardOf(db, id, input.runIds))),
    twins: os.twins.handler(({ input }) => idsInRuns(db, loadSample(db, input.sampleId), input.runIds)),
  }
}
