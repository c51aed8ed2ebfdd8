import type { Change, NewTag, Tag, TagChange, TagCount } from '../../contract/review.ts'
import type { Database } from '../store/database.ts'
import { applyChange } from './apply-change.ts'
import { tagsAgainstBlame } from './reviews.ts'
import { createTag, updateTag } from './tags.ts'

export type ReviewOperations = {
  apply(change: Change): Change
  againstBlame(runId: number): TagCount[]
  createTag(tag: NewTag): Tag
  updateTag(change: TagChange): Tag
}

/** A write may cover a whole run, or wait for an import's lock, so it happens in a child. */
export function reviewOperations(db: Database): ReviewOperations {
  return {
    apply: (change) => applyChange(db, change),
    againstBlame: (runId) => tagsAgainstBlame(db, runId),
    createTag: (tag) => createTag(db, tag),
    updateTag: (change) => updateTag(db, change),
  }
}
