import { implement, type Router } from '@orpc/server'
import { browseContract } from '../../contract/browse.ts'
import { filterSchema, type SampleFilter } from '../../contract/filter.ts'
import { deleteView, listViews, saveView } from '../store/views.ts'
import { write } from '../store/write.ts'
import type { EngineContext } from './context.ts'
import { embedDescription } from './looks.ts'

export function browseRouter(context: EngineContext): Router<typeof browseContract, object> {
  const { db, filters } = context
  const ranked = async <Input extends { filter: SampleFilter }>(input: Input): Promise<Input> => {
    await embedDescription(context, input.filter.looks)
    return input
  }
  const os = implement(browseContract)
  return {
    page: os.page.handler(async ({ input }) => filters.call('page', await ranked(input))),
    ids: os.ids.handler(async ({ input }) => filters.call('ids', await ranked(input))),
    locate: os.locate.handler(async ({ input }) => filters.call('locate', await ranked(input))),
    counts: os.counts.handler(({ input }) => filters.call('counts', input)),
    neighbours: os.neighbours.handler(async ({ input }) => filters.call('neighbours', await ranked(input))),
    filterNames: os.filterNames.handler(() => filterSchema.keyof().options),
    views: {
      list: os.views.list.handler(() => listViews(db)),
      save: os.views.save.handler(({ input }) => write(db, () => saveView(db, input))),
      delete: os.views.delete.handler(({ input }) => write(db, () => deleteView(db, input.id))),
    },
  }
}
