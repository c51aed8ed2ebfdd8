import type { Review, TagCount } from '../../contract/review.ts'
import type { Database } from '../store/database.ts'

/** The sample's own tags and those of this run's result. */
export function readReview(db: Database, sampleId: number, runId: number | null): Review {
  const tagIds = db
    .prepare<[number, number | null], number>(
      'SELECT tag_id FROM taggings WHERE sample_id = ? AND (run_id IS NULL OR run_id = ?) ORDER BY tag_id',
    )
    .pluck()
    .all(sampleId, runId)
  const review = db
    .prepare<[number, number], { note: string; reviewed: number }>(
      'SELECT note, reviewed FROM reviews WHERE sample_id = ? AND ifnull(run_id, 0) = ?',
    )
    .get(sampleId, runId ?? 0)
  return { tagIds, note: review?.note ?? '', reviewed: review?.reviewed === 1 }
}

export function tagsAgainstBlame(db: Database, runId: number): TagCount[] {
  return db
    .prepare<object, TagCount>(
      `SELECT t.tag_id AS tagId, r.blame, count(*) AS count,
         CASE r.correct WHEN 1 THEN 'correct' WHEN 0 THEN 'wrong' ELSE 'unscored' END AS verdict
       FROM taggings t CROSS JOIN results r ON r.run_id = :runId AND r.sample_id = t.sample_id
       WHERE t.run_id IS NULL OR t.run_id = :runId
       GROUP BY tagId, verdict, r.blame`,
    )
    .all({ runId })
}
