import { implement, type Router } from '@orpc/server'
import { reviewSetsContract } from '../../contract/review-sets.ts'
import { renderTables } from '../analysis/tables/render.ts'
import { setComparisonTable, setTables } from '../exports/review-tables.ts'
import { estimateProposals, proposeTags } from '../review/propose-tags.ts'
import { findSet, listSets, nameReviewers } from '../store/review-sets.ts'
import { moveToTrash } from '../store/trash.ts'
import { write } from '../store/write.ts'
import type { EngineContext } from './context.ts'
import { startWork } from './work.ts'

export function reviewSetsRouter(context: EngineContext): Router<typeof reviewSetsContract, object> {
  const { db, filters, edits } = context
  const os = implement(reviewSetsContract)
  return {
    list: os.list.handler(() => listSets(db)),
    draw: os.draw.handler(({ input }) => filters.call('drawSet', input)),
    nameReviewers: os.nameReviewers.handler(({ input }) =>
      write(db, () => nameReviewers(db, input.setId, input.reviewerIds)),
    ),
    delete: os.delete.handler(({ input }) => write(db, () => moveToTrash(db, 'set', findSet(db, input.setId)))),
    report: os.report.handler(({ input }) => edits.call('report', input.setId)),
    compare: os.compare.handler(({ input }) => edits.call('compare', input)),
    tables: os.tables.handler(async ({ input: { setId, otherId, format } }) =>
      renderTables(
        otherId
          ? [setComparisonTable(await edits.call('compare', { setId, otherId }))]
          : setTables(await edits.call('report', setId)),
        format,
      ),
    ),
    importTags: os.importTags.handler(
      ({ input }) => startWork(context, { kind: 'chore', title: 'Import tags' }, 'importTags', input).ended,
    ),
    estimateProposals: os.estimateProposals.handler(({ input }) => estimateProposals(db, input)),
    propose: os.propose.handler(({ input }) => ({ jobId: proposeTags(context, input).id })),
  }
}
