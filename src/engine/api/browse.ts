import { implement, type Router } from '@orpc/server'
import { browseContract } from '../../contract/browse.ts'
import type { BrowseOperations } from '../browse/operations.ts'
import { listViews } from '../browse/views.ts'
import type { EngineContext } from '../context.ts'
import { workspaceChild } from '../process/workspace-child.ts'

export function browseRouter({ db, workspace, keep }: EngineContext): Router<typeof browseContract, object> {
  const child = keep(workspaceChild<BrowseOperations>('browse', workspace))
  const os = implement(browseContract)
  return {
    page: os.page.handler(({ input }) => child.call('page', input)),
    ids: os.ids.handler(({ input }) => child.call('ids', input)),
    locate: os.locate.handler(({ input }) => child.call('locate', input)),
    counts: os.counts.handler(({ input }) => child.call('counts', input)),
    neighbours: os.neighbours.handler(({ input }) => child.call('neighbours', input)),
    views: {
      list: os.views.list.handler(() => listViews(db)),
      save: os.views.save.handler(({ input }) => child.call('saveView', input)),
      delete: os.views.delete.handler(({ input }) => child.call('deleteView', input.id)),
    },
  }
}
