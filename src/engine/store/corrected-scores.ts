import type { Box } from '../../core/geometry/box.ts'
import { type Miss, missOf } from '../../core/scoring/miss.ts'
import type { Outcome } from '../../core/scoring/score.ts'
import { IS_TOUCHED, LABEL, WITH_CORRECTIONS } from './corrected-label.ts'
import { type Database, prepared } from './database.ts'
import { ruleOfRun } from './runs.ts'
import { correctedMaskOf } from './samples.ts'
import { CLEAR_SCORES, NO_SCORES, scoresOf } from './scores.ts'
import { loadTrace } from './traces.ts'

// Which label a result is judged against is decided here. Its columns hold its scores on the source label, and
// `corrected` holds those on the corrected one wherever they may differ.

interface Row {
  runId: number
  id: number
  imageId: number
  outcome: Outcome
  prediction: string
  miss: Miss | null
  corrected: string | null
  truth: string | null
  also: string
  isTouched: number
  isExcluded: number
  wasAskedSource: number
  wasAskedCorrected: number
}

const ASKED = 'ifnull(asked, samples.expression)'
const RESULTS = `SELECT run_id AS runId, samples.id, image_id AS imageId, outcome, prediction, miss, corrected,
    ${LABEL.truth} AS truth, ${LABEL.also} AS also, ${IS_TOUCHED} AS isTouched, ${LABEL.isExcluded} AS isExcluded,
    ${ASKED} = samples.expression AS wasAskedSource,
    ${ASKED} = ${LABEL.expression} AS wasAskedCorrected
  FROM samples CROSS JOIN results ON results.sample_id = samples.id ${WITH_CORRECTIONS} WHERE outcome <> 'pending'`

function correctedBoxes(db: Database, imageId: number): Box[] {
  const sql = `SELECT DISTINCT ${LABEL.truth} FROM samples ${WITH_CORRECTIONS} WHERE image_id = ? AND NOT ${LABEL.isExcluded}`
  return prepared<[number], string | null>(db, sql)
    .pluck()
    .all(imageId)
    .flatMap((truth) => JSON.parse(truth ?? '[]'))
}

/** As JSON, or null where the source's scores hold. */
function correctedScoresOf(db: Database, row: Row): string | null {
  const { runId, id, outcome } = row
  if (row.isExcluded || !row.wasAskedCorrected) return JSON.stringify(NO_SCORES)
  const [prediction, truth, also] = [row.prediction, row.truth ?? 'null', row.also].map((json) => JSON.parse(json))
  const labelled = (): Box[] => correctedBoxes(db, row.imageId)
  // A label that stays may still be missed in another way, since the image's other objects have changed.
  if (!row.isTouched && (!row.miss || row.miss === missOf(prediction, truth, labelled()).miss)) return null
  // An answer on another reading has no mask to be measured against.
  const segmentation = () => (also.length > 0 ? null : correctedMaskOf(db, id))
  const result = { outcome, prediction, trace: loadTrace(db, runId, id), benchmarkRule: ruleOfRun(db, runId) }
  return JSON.stringify(scoresOf(db, runId, result, { sampleId: id, truth, also, labelled, segmentation }))
}

function rejudge(db: Database, rows: readonly Row[]): void {
  const where = 'WHERE run_id = :runId AND sample_id = :id'
  for (const row of rows) {
    const { runId, id } = row
    // An answer to other words says nothing of the source's label.
    if (!row.wasAskedSource) prepared(db, `UPDATE results SET ${CLEAR_SCORES} ${where}`).run({ runId, id })
    const corrected = correctedScoresOf(db, row)
    if (corrected !== row.corrected)
      prepared(db, `UPDATE results SET corrected = :corrected ${where}`).run({ corrected, runId, id })
  }
}

/** Call it after any label of the image has changed. */
export function rejudgeImage(db: Database, imageId: number): void {
  const sql = `${RESULTS} AND image_id = :imageId AND (asked IS NOT NULL OR corrected IS NOT NULL
    OR EXISTS (SELECT 1 FROM samples CROSS JOIN corrections ON sample_id = id WHERE image_id = :imageId))`
  rejudge(db, prepared<[object], Row>(db, sql).all({ imageId }))
}

/** Call it after these results were scored against the source. */
export function rejudgeResults(db: Database, runId: number, sampleIds: readonly number[]): void {
  const sql = `${RESULTS} AND run_id = ? AND samples.id IN (SELECT value FROM json_each(?)) AND (asked IS NOT NULL
    OR EXISTS (SELECT 1 FROM corrections) AND EXISTS (SELECT 1 FROM samples AS other
      CROSS JOIN corrections ON sample_id = other.id WHERE other.image_id = samples.image_id))`
  rejudge(db, prepared<[number, string], Row>(db, sql).all(runId, JSON.stringify(sampleIds)))
}
