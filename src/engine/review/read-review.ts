import type { Review, Reviewer, SignedReview } from '../../contract/review.ts'
import type { Database } from '../store/database.ts'
import { listReviewers } from '../store/reviewers.ts'
import { type Layer, readLayers } from '../store/reviews.ts'

const tagsIn = (parts: readonly { tagIds: number[] }[]): number[] =>
  [...new Set(parts.flatMap(({ tagIds }) => tagIds))].sort((a, b) => a - b)

/** What each reviewer has said of a result: the sample's own tags join those of the run. */
export function signedReviews(layers: readonly Layer[], runId: number | null): SignedReview[] {
  return [...Map.groupBy(layers, ({ reviewerId }) => reviewerId)]
    .map(([reviewerId, own]) => {
      const { note = '', reviewed = false } = own.find((layer) => layer.runId === runId) ?? {}
      return { reviewerId, tagIds: tagsIn(own), note, reviewed }
    })
    .filter(({ tagIds, note, reviewed }) => tagIds.length > 0 || note || reviewed)
    .sort((a, b) => a.reviewerId - b.reviewerId)
}

export function reviewsOf(db: Database, sampleId: number, runId: number | null): SignedReview[] {
  return signedReviews(readLayers(db, sampleId, runId), runId)
}

/** Of one reviewer, or else of everyone but models. Several notes each get their writer's name. */
export function combined(
  reviews: readonly SignedReview[],
  reviewers: readonly Reviewer[],
  reviewerId?: number,
): Review {
  const counted = reviews.flatMap((review) => {
    const { id, name, kind } = reviewers.find(({ id }) => id === review.reviewerId) as Reviewer
    return (reviewerId === undefined ? kind !== 'model' : id === reviewerId) ? [{ ...review, name }] : []
  })
  const noted = counted.filter(({ note }) => note)
  return {
    tagIds: tagsIn(counted),
    note: noted.map(({ name, note }) => (noted.length > 1 ? `${name}: ${note}` : note)).join('\n\n'),
    reviewed: counted.some(({ reviewed }) => reviewed),
  }
}

export function readReview(db: Database, sampleId: number, runId: number | null, reviewerId?: number): Review {
  return combined(reviewsOf(db, sampleId, runId), listReviewers(db), reviewerId)
}
