import type { Box } from '../../core/geometry/box.ts'
import { type Miss, missOf } from '../../core/scoring/miss.ts'
import { type Database, prepared } from './connection.ts'
import { rejudgeImage } from './corrected-scores.ts'

/** The ground truth of all of an image's samples. */
export function labelledBoxes(db: Database, imageId: number): Box[] {
  const sql = 'SELECT truth FROM samples WHERE image_id = ? AND truth IS NOT NULL'
  // DISTINCT would make a temporary table each time.
  return [...new Set(prepared<[number], string>(db, sql).pluck().all(imageId))].flatMap((truth) => JSON.parse(truth))
}

/** The labelled object that a wrong answer found in place of the target. */
export function otherObjectOf(
  db: Database,
  imageId: number,
  truth: Box[] | null,
  result: { miss: Miss | null; prediction: Box[] },
): Box | null {
  if (result.miss !== 'other-object') return null
  return missOf(result.prediction, truth ?? [], labelledBoxes(db, imageId)).other ?? null
}

/** Call when an image gains, loses or changes a label: a miss depends on them all. */
export function refreshMisses(db: Database, imageIds: Iterable<number>): void {
  const wrong = db.prepare<[number], { runId: number; id: number; prediction: string; truth: string }>(
    `SELECT run_id AS runId, id, prediction, truth FROM samples CROSS JOIN results ON sample_id = id
     WHERE image_id = ? AND correct = 0`,
  )
  const update = db.prepare(
    'UPDATE results SET miss = :miss WHERE run_id = :runId AND sample_id = :id AND miss IS NOT :miss',
  )
  for (const imageId of imageIds) {
    const results = wrong.all(imageId)
    const labelled = results.length > 0 ? labelledBoxes(db, imageId) : []
    for (const { runId, id, prediction, truth } of results)
      update.run({ runId, id, miss: missOf(JSON.parse(prediction), JSON.parse(truth), labelled).miss })
    rejudgeImage(db, imageId)
  }
}
