import { implement, type Router } from '@orpc/server'
import { reviewContract } from '../../contract/review.ts'
import { readReview, reviewsOf } from '../review/read-review.ts'
import { createReviewer, listReviewers, renameReviewer } from '../store/reviewers.ts'
import { createTag, listTags, updateTag } from '../store/tags.ts'
import { write } from '../store/write.ts'
import type { EngineContext } from './context.ts'

export function reviewRouter({ db, edits }: EngineContext): Router<typeof reviewContract, object> {
  const os = implement(reviewContract)
  return {
    get: os.get.handler(({ input }) => readReview(db, input.sampleId, input.runId, input.reviewerId)),
    byReviewer: os.byReviewer.handler(({ input }) => reviewsOf(db, input.sampleId, input.runId)),
    apply: os.apply.handler(({ input }) => edits.call('apply', input)),
    resolve: os.resolve.handler(({ input }) => edits.call('resolve', input)),
    againstBlame: os.againstBlame.handler(({ input }) => edits.call('againstBlame', input)),
    reviewers: {
      list: os.reviewers.list.handler(() => listReviewers(db)),
      save: os.reviewers.save.handler(({ input: { id, name } }) =>
        write(db, () =>
          id === undefined ? createReviewer(db, { name, kind: 'person' }) : renameReviewer(db, id, name),
        ),
      ),
    },
    tags: {
      list: os.tags.list.handler(() => listTags(db)),
      create: os.tags.create.handler(({ input }) => write(db, () => createTag(db, input))),
      update: os.tags.update.handler(({ input }) => write(db, () => updateTag(db, input))),
    },
  }
}
