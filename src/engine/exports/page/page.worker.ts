import type { PageRequest } from '../../../contract/exports.ts'
import type { OnProgress } from '../../../contract/jobs.ts'
import { type Database, freeze } from '../../store/database.ts'
import { serveWorkspace } from '../../workers/serve-workspace.ts'
import { writePage } from './write-page.ts'

function pagingOn(db: Database) {
  return {
    writePage(request: PageRequest, report: OnProgress) {
      // One snapshot, even of a run that is still going.
      freeze(db)
      return writePage(db, request, report)
    },
  }
}

export type Paging = ReturnType<typeof pagingOn>

serveWorkspace(pagingOn)
