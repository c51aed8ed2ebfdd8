import { implement, type Router } from '@orpc/server'
import { browseContract } from '../../contract/browse.ts'
import { filterSchema } from '../../contract/filter.ts'
import { deleteView, listViews, saveView } from '../store/views.ts'
import { write } from '../store/write.ts'
import type { EngineContext } from './context.ts'

export function browseRouter({ db, filters }: EngineContext): Router<typeof browseContract, object> {
  const os = implement(browseContract)
  return {
    page: os.page.handler(({ input }) => filters.call('page', input)),
    ids: os.ids.handler(({ input }) => filters.call('ids', input)),
    locate: os.locate.handler(({ input }) => filters.call('locate', input)),
    counts: os.counts.handler(({ input }) => filters.call('counts', input)),
    neighbours: os.neighbours.handler(({ input }) => filters.call('neighbours', input)),
    filterNames: os.filterNames.handler(() => filterSchema.keyof().options),
    views: {
      list: os.views.list.handler(() => listViews(db)),
      save: os.views.save.handler(({ input }) => write(db, () => saveView(db, input))),
      delete: os.views.delete.handler(({ input }) => write(db, () => deleteView(db, input.id))),
    },
  }
}
