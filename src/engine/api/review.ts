import { implement, type Router } from '@orpc/server'
import { reviewContract } from '../../contract/review.ts'
import type { EngineContext } from '../context.ts'
import { workspaceChild } from '../process/workspace-child.ts'
import type { ReviewOperations } from '../review/operations.ts'
import { readReview } from '../review/reviews.ts'
import { listTags } from '../review/tags.ts'

export function reviewRouter({ db, workspace, keep }: EngineContext): Router<typeof reviewContract, object> {
  const child = keep(workspaceChild<ReviewOperations>('review', workspace))
  const os = implement(reviewContract)
  return {
    get: os.get.handler(({ input }) => readReview(db, input.sampleId, input.runId)),
    apply: os.apply.handler(({ input }) => child.call('apply', input)),
    againstBlame: os.againstBlame.handler(({ input }) => child.call('againstBlame', input.runId)),
    tags: {
      list: os.tags.list.handler(() => listTags(db)),
      create: os.tags.create.handler(({ input }) => child.call('createTag', input)),
      update: os.tags.update.handler(({ input }) => child.call('updateTag', input)),
    },
  }
}
