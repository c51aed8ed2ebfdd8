import type { Change } from '../../contract/review.ts'
import type { Database } from '../store/database.ts'
import { tagsAgainstBlame } from '../store/reviews.ts'
import { serveWorkspace } from '../workers/serve-workspace.ts'
import { applyChange } from './apply-change.ts'

function editsOn(db: Database) {
  return {
    apply: (change: Change) => applyChange(db, change),
    againstBlame: (runId: number) => tagsAgainstBlame(db, runId),
  }
}
export type Edits = ReturnType<typeof editsOn>

serveWorkspace(editsOn)
