import { implement, type Router } from '@orpc/server'
import { auditContract } from '../../contract/audit.ts'
import { auditItem, auditQueue } from '../review/audit/audit-queue.ts'
import { auditOfDataset, reportAudit } from '../review/audit/audit-report.ts'
import { judgeLabel } from '../review/audit/judge-label.ts'
import { applyLabelChanges } from '../store/label-states.ts'
import { write } from '../store/write.ts'
import type { EngineContext } from './context.ts'
import { startWork } from './work.ts'

/** An audit is of the source labels, whichever are in use. */
export function auditRouter(context: EngineContext): Router<typeof auditContract, object> {
  const { db } = context
  const os = implement(auditContract)
  return {
    draw: os.draw.handler(
      ({ input }) => startWork(context, { kind: 'chore', title: 'Rank the labels' }, 'drawAudit', input).ended,
    ),
    queue: os.queue.handler(({ input }) => auditQueue(db, input)),
    item: os.item.handler(({ input }) => auditItem(db, input)),
    judge: os.judge.handler(({ input }) => write(db, () => judgeLabel(db, input))),
    revert: os.revert.handler(({ input }) => write(db, () => applyLabelChanges(db, input.changes))),
    report: os.report.handler(({ input }) => reportAudit(db, input.setId)),
    summary: os.summary.handler(({ input }) => auditOfDataset(db, input.datasetId)),
    importErrata: os.importErrata.handler(
      ({ input: { path, datasetId: dataset } }) =>
        startWork(context, { kind: 'chore', title: 'Import errata' }, 'importErrata', { path, dataset }).ended,
    ),
  }
}
