import type { Card } from '../../contract/browse.ts'
import type { Blame, Outcome } from '../../core/analysis/score.ts'
import type { Database } from '../store/database.ts'

interface Row extends Pick<Card, 'id' | 'sourceId' | 'imageId' | 'expression'> {
  hasImage: number
  width: number | null
  height: number | null
  truth: string | null
  fixedTruth: string | null
  corrected: number
  excluded: number | null
  outcome: Outcome | null
  prediction: string
  iou: number | null
  correct: number | null
  blame: Blame | null
  tagIds: string
  reviewed: number | null
  noted: number | null
}

/** In the order of the ids. */
export function readCards(db: Database, sampleIds: readonly number[], runId: number | null): Card[] {
  return db
    .prepare<object, Row>(
      `SELECT s.id, s.source_id AS sourceId, s.image_id AS imageId, i.path IS NOT NULL AS hasImage, i.width, i.height,
         ifnull(c.expression, s.expression) AS expression, s.truth, c.truth AS fixedTruth, c.excluded,
         c.truth IS NOT NULL OR c.expression IS NOT NULL AS corrected,
         r.outcome, r.prediction, r.iou, r.correct, r.blame, v.reviewed, v.note <> '' AS noted,
         (SELECT json_group_array(tag_id ORDER BY tag_id) FROM taggings
          WHERE sample_id = s.id AND ifnull(run_id, 0) IN (0, :run)) AS tagIds
       FROM json_each(:ids) listed
       CROSS JOIN samples s ON s.id = listed.value
       JOIN images i ON i.id = s.image_id
       LEFT JOIN corrections c ON c.sample_id = s.id
       LEFT JOIN results r ON r.run_id = :run AND r.sample_id = s.id
       LEFT JOIN reviews v ON v.sample_id = s.id AND ifnull(v.run_id, 0) = :run
       ORDER BY listed.key`,
    )
    .all({ ids: JSON.stringify(sampleIds), run: runId ?? 0 })
    .map(toCard)
}

function toCard(row: Row): Card {
  const { id, sourceId, imageId, expression, width, height, truth, fixedTruth, outcome, iou, correct, blame } = row
  return {
    ...{ id, sourceId, imageId, expression },
    hasImage: row.hasImage === 1,
    size: width && height ? { width, height } : null,
    truth: JSON.parse(fixedTruth ?? truth ?? 'null'),
    replacedTruth: fixedTruth && truth ? JSON.parse(truth) : null,
    corrected: row.corrected === 1,
    excluded: row.excluded === 1,
    result: outcome && {
      ...{ outcome, iou, blame },
      prediction: JSON.parse(row.prediction),
      correct: correct === null ? null : correct === 1,
    },
    tagIds: JSON.parse(row.tagIds),
    reviewed: row.reviewed === 1,
    noted: row.noted === 1,
  }
}
