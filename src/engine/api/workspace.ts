import { implement, type Router } from '@orpc/server'
import { type Compacted, type Deletable, workspaceContract } from '../../contract/workspace.ts'
import { InputError } from '../../core/errors.ts'
import { obstacleToDeleting } from '../datasets/delete-dataset.ts'
import { trashWithContents } from '../datasets/restore.ts'
import type { StartedJob } from '../jobs/jobs.ts'
import { findDataset } from '../store/datasets.ts'
import { findRun, listRuns } from '../store/runs.ts'
import { storageOf } from '../store/snapshots.ts'
import { contentsOf } from '../store/trash.ts'
import type { EngineContext } from './context.ts'
import { startWork } from './work.ts'

function obstacleTo({ db, runner }: EngineContext, { kind, id }: Deletable): string | null {
  if (db.readonly) return 'This workspace is read-only.'
  if (kind === 'dataset') return obstacleToDeleting(db, findDataset(db, id))
  const isDrivenElsewhere = kind === 'run' && !runner.jobOf(id) && runner.isRunning(id)
  return isDrivenElsewhere ? `"${findRun(db, id).name}" is running in another Groundscope. Pause it first.` : null
}

/** It holds the write lock for longer than a run would wait. */
export function startCompacting(context: EngineContext): StartedJob<Compacted> {
  const running = listRuns(context.db).find(({ id }) => context.runner.isRunning(id))
  if (running) throw new InputError(`"${running.name}" is running. Pause it, or let it end, before compacting.`)
  return startWork(context, { kind: 'chore', title: 'Compact' }, 'compact', undefined)
}

export function workspaceRouter(context: EngineContext): Router<typeof workspaceContract, object> {
  const { db, workspace, snapshots } = context
  const os = implement(workspaceContract)
  return {
    deletion: os.deletion.handler(({ input }) => ({
      obstacle: obstacleTo(context, input),
      contents: contentsOf(db, input.kind, input.id),
    })),
    trash: os.trash.handler(() => trashWithContents(db)),
    restore: os.restore.handler(
      ({ input }) => startWork(context, { kind: 'chore', title: 'Restore' }, 'restore', input.trashId).ended,
    ),
    storage: os.storage.handler(() => ({ ...storageOf(workspace), snapshotFailure: snapshots.failure })),
    compact: os.compact.handler(() => startCompacting(context).ended),
  }
}
