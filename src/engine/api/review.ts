import { implement, type Router } from '@orpc/server'
import { reviewContract } from '../../contract/review.ts'
import type { Edits } from '../review/edits.worker.ts'
import { readReview } from '../store/reviews.ts'
import { createTag, listTags, updateTag } from '../store/tags.ts'
import { write } from '../store/write.ts'
import type { EngineContext } from './context.ts'

export function reviewRouter({ db, worker }: EngineContext): Router<typeof reviewContract, object> {
  const edits = worker<Edits>('edits')
  const os = implement(reviewContract)
  return {
    get: os.get.handler(({ input }) => readReview(db, input.sampleId, input.runId)),
    apply: os.apply.handler(({ input }) => edits.call('apply', input)),
    againstBlame: os.againstBlame.handler(({ input }) => edits.call('againstBlame', input.runId)),
    tags: {
      list: os.tags.list.handler(() => listTags(db)),
      create: os.tags.create.handler(({ input }) => write(db, () => createTag(db, input))),
      update: os.tags.update.handler(({ input }) => write(db, () => updateTag(db, input))),
    },
  }
}
