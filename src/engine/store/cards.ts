import type { Card } from '../../contract/browse.ts'
import type { SampleFilter } from '../../contract/filter.ts'
import { showsTrueMask } from '../../core/scoring/masks.ts'
import type { Miss } from '../../core/scoring/miss.ts'
import type { Blame, Outcome } from '../../core/scoring/score.ts'
import { labelsOf } from './connection.ts'
import { IS_CORRECTED, LABEL, WITH_CORRECTIONS } from './corrected-label.ts'
import type { Database } from './database.ts'
import { answerMasksOf } from './mask-scores.ts'
import { otherObjectOf } from './misses.ts'
import { BY_REVIEWER } from './reviewers.ts'
import { segmentationOf } from './samples.ts'

interface Row extends Pick<Card, 'id' | 'sourceId' | 'imageId' | 'expression'> {
  hasImage: number
  width: number | null
  height: number | null
  truth: string | null
  replacedTruth: string | null
  replacedExpression: string | null
  also: string
  corrected: number
  excluded: number | null
  outcome: Outcome | null
  prediction: string
  iou: number | null
  correct: number | null
  blame: Blame | null
  miss: Miss | null
  lostAt: string | null
  tagIds: string
  reviewed: number | null
  noted: number | null
}

/** In the order of the ids. */
export function readCards(
  db: Database,
  sampleIds: readonly number[],
  { run = 0, reviewer }: SampleFilter,
  author?: number,
): Card[] {
  return db
    .prepare<object, Row>(
      `SELECT samples.id, source_id AS sourceId, image_id AS imageId, images.path IS NOT NULL AS hasImage,
         width, height, ${LABEL.expression} AS expression, ${LABEL.truth} AS truth, ${LABEL.isExcluded} AS excluded,
         iif(${LABEL.isRelabelled}, samples.truth, NULL) AS replacedTruth, ${IS_CORRECTED} AS corrected, ${LABEL.also} AS also,
         iif(${LABEL.isReworded}, samples.expression, NULL) AS replacedExpression,
         outcome, prediction, iou, correct, blame, miss, lost_at AS lostAt, max(reviewed) AS reviewed, max(note <> '') AS noted,
         (SELECT json_group_array(DISTINCT tag_id ORDER BY tag_id) FROM taggings
          WHERE sample_id = samples.id AND ifnull(run_id, 0) IN (0, :run) AND (${BY_REVIEWER} OR reviewer_id = :author)) AS tagIds
       FROM json_each(:ids) AS listed
       CROSS JOIN main.samples ON samples.id = listed.value
       JOIN images ON images.id = image_id
       ${WITH_CORRECTIONS}
       LEFT JOIN results ON results.run_id = :run AND results.sample_id = samples.id
       LEFT JOIN reviews ON reviews.sample_id = samples.id AND ifnull(reviews.run_id, 0) = :run AND ${BY_REVIEWER}
       GROUP BY listed.key ORDER BY listed.key`,
    )
    .all({ ids: JSON.stringify(sampleIds), run, reviewer: reviewer ?? null, author: author ?? null })
    .map((row) => withMasks(db, toCard(db, row), run))
}

function withMasks(db: Database, card: Omit<Card, 'segmentation'>, runId: number): Card {
  const { id, result, truth } = card
  const masks = result ? answerMasksOf(db, runId, id) : undefined
  const isShown = !result || showsTrueMask(truth, [masks])
  return { ...card, segmentation: isShown ? segmentationOf(db, id) : null, result: result && { ...result, masks } }
}

function toCard(db: Database, row: Row): Omit<Card, 'segmentation'> {
  const {
    id,
    sourceId,
    imageId,
    expression,
    width,
    height,
    truth,
    replacedTruth,
    outcome,
    iou,
    correct,
    blame,
    miss,
    lostAt,
  } = row
  const prediction = JSON.parse(row.prediction)
  const judgedBy = labelsOf(db) === 'source' ? (replacedTruth ?? truth) : truth
  return {
    id,
    sourceId,
    imageId,
    expression,
    hasImage: row.hasImage === 1,
    size: width && height ? { width, height } : null,
    truth: JSON.parse(truth ?? 'null'),
    replacedTruth: JSON.parse(replacedTruth ?? 'null'),
    replacedExpression: row.replacedExpression,
    also: JSON.parse(row.also),
    corrected: row.corrected === 1,
    excluded: row.excluded === 1,
    result: outcome && {
      outcome,
      iou,
      blame,
      prediction,
      miss,
      lostAt,
      otherObject: otherObjectOf(db, imageId, JSON.parse(judgedBy ?? 'null'), { miss, prediction }),
      correct: correct === null ? null : correct === 1,
    },
    tagIds: JSON.parse(row.tagIds),
    reviewed: row.reviewed === 1,
    noted: row.noted === 1,
  }
}
