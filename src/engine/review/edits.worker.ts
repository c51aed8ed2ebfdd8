import type { Change } from '../../contract/review.ts'
import type { Database } from '../store/database.ts'
import { tagsAgainstBlame } from '../store/reviews.ts'
import { serveWorkspace } from '../workers/serve-workspace.ts'
import { applyChange, resolveChange } from './apply-change.ts'
import { compareSets, reportSet } from './set-report.ts'

function editsOn(db: Database) {
  return {
    apply: (change: Change) => applyChange(db, change),
    resolve: (change: Change) => resolveChange(db, change),
    againstBlame: ({ runId, reviewerId }: { runId: number; reviewerId?: number | undefined }) =>
      tagsAgainstBlame(db, runId, reviewerId),
    report: (setId: number) => reportSet(db, setId),
    compare: ({ setId, otherId }: Record<'setId' | 'otherId', number>) => compareSets(db, setId, otherId),
  }
}
export type Edits = ReturnType<typeof editsOn>

serveWorkspace(editsOn)
