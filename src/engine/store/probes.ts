import type { Draw } from '../../contract/probes.ts'
import type { Box, Size } from '../../core/geometry/box.ts'
import type { Transform } from '../../core/geometry/transform.ts'
import type { Pair } from '../../core/probes/figures.ts'
import { PROBE_NAMES, type ProbeName } from '../../core/probes/probes.ts'
import { isSameAnswer } from '../../core/probes/same-answer.ts'
import type { Skip } from '../../core/probes/skips.ts'
import { labelsOf } from './connection.ts'
import { LABEL } from './corrected-label.ts'
import { type Database, prepared } from './database.ts'

/** One probe of one run. */
export interface StoredProbe extends Draw {
  id: number
  /** The run that is probed. */
  sourceId: number
  name: ProbeName
  datasetId: number
  skipped: [sampleId: number, reason: Skip][]
  paraphraser: string | null
  /** The latest run on it. */
  runId: number | null
}

/** The latest that was asked for first. */
export function probesOf(db: Database, sourceId: number): StoredProbe[] {
  return prepared<[number], Omit<StoredProbe, 'skipped'> & { skipped: string }>(
    db,
    `SELECT id, source_id AS sourceId, name, seed, drawn, dataset_id AS datasetId, skipped, paraphraser,
       (SELECT max(id) FROM runs WHERE probe_id = probes.id AND trash_id IS NULL) AS runId
     FROM probes WHERE source_id = ? ORDER BY asked DESC`,
  )
    .all(sourceId)
    .map((row) => ({ ...row, skipped: JSON.parse(row.skipped) }))
}

/** The latest of each name, in the order of the names. Without a draw, those of the latest that has a run. */
export function probesOfDraw(db: Database, sourceId: number, draw?: Draw): StoredProbe[] {
  const all = probesOf(db, sourceId)
  const { seed, drawn } = draw ?? all.find(({ runId }) => runId !== null) ?? all[0] ?? {}
  const own = all.filter((probe) => probe.seed === seed && probe.drawn === drawn)
  return PROBE_NAMES.flatMap((name) => own.find((probe) => probe.name === name) ?? [])
}

/** One that exists becomes the latest. Returns its id. */
export function saveProbe(db: Database, probe: Omit<StoredProbe, 'id' | 'runId'>): number {
  const sql = `INSERT INTO probes (source_id, name, seed, drawn, dataset_id, skipped, paraphraser, asked)
    VALUES (:sourceId, :name, :seed, :drawn, :datasetId, :skipped, :paraphraser, (SELECT ifnull(max(asked), 0) + 1 FROM probes))
    ON CONFLICT DO UPDATE SET asked = excluded.asked RETURNING id`
  return db
    .prepare(sql)
    .pluck()
    .get({ ...probe, skipped: JSON.stringify(probe.skipped) }) as number
}

export function probeRunIdsOf(db: Database, sourceId: number): number[] {
  const sql = 'SELECT runs.id FROM probes JOIN runs ON probe_id = probes.id WHERE source_id = ? AND trash_id IS NULL'
  return prepared<[number], number>(db, sql).pluck().all(sourceId)
}

export interface ProbeAnswersSoFar {
  pairs: Pair[]
  /** The sources whose label is no longer the one that was derived from. */
  relabelled: number[]
  /** The sources that have no answer under the probe yet, and those whose answer is an error. */
  pending: number[]
  failed: number[]
}

/** A probe changes one target, so it is unfair to a label that has several readings. */
function hasOneReading(db: Database, sampleId: string): string {
  if (labelsOf(db) === 'source') return 'true'
  return `${sampleId} NOT IN (SELECT sample_id FROM corrections WHERE ${LABEL.isAmbiguous})`
}

interface PairRow extends Size, Record<'sampleId' | 'sourceId' | 'imageId' | 'isCurrent', number> {
  outcome: string | null
  isRight: number | null
  wasRight: number | null
  /** All JSON. */
  answer: string
  sourceAnswer: string
  truth: string
  hits: string
  transform: string | null
}

/** Each derived sample's answer, beside its source's. */
export function answersUnder(db: Database, { sourceId, datasetId, runId, name }: StoredProbe): ProbeAnswersSoFar {
  const rows = prepared<[object], PairRow>(
    db,
    `SELECT own.id AS sampleId, source.id AS sourceId, source.image_id AS imageId, source_image.width, source_image.height,
       source.expression = derived.expression AND source.truth IS derived.truth AND ${hasOneReading(db, 'source.id')} AS isCurrent,
       derived.truth, baselines AS hits,
       results.outcome, results.correct AS isRight, results.prediction AS answer, earlier.correct AS wasRight,
       earlier.prediction AS sourceAnswer, iif(:isMoved, image.transform, NULL) AS transform
     FROM samples AS own CROSS JOIN derived_samples AS derived ON derived.sample_id = own.id
     JOIN samples AS source ON source.id = derived.source_id
     JOIN images AS image ON image.id = own.image_id JOIN images AS source_image ON source_image.id = source.image_id
     LEFT JOIN results ON results.run_id = :runId AND results.sample_id = own.id
     LEFT JOIN results AS earlier ON earlier.run_id = :sourceId AND earlier.sample_id = source.id
     WHERE own.dataset_id = :datasetId ORDER BY own.id`,
    // An erased outline is long, and moves nothing.
  ).all({ sourceId, datasetId, runId, isMoved: Number(name !== 'erase') })
  const found: ProbeAnswersSoFar = { pairs: [], relabelled: [], pending: [], failed: [] }
  for (const row of rows) {
    const { sampleId, sourceId, imageId, outcome } = row
    if (!row.isCurrent || row.wasRight === null) found.relabelled.push(sourceId)
    else if (outcome === 'error') found.failed.push(sourceId)
    else if (row.isRight === null) found.pending.push(sourceId)
    else {
      const answer: Box[] = JSON.parse(row.answer)
      const transform: Transform | null = JSON.parse(row.transform ?? 'null')
      const source = { answer: JSON.parse(row.sourceAnswer), truth: JSON.parse(row.truth), size: row }
      found.pairs.push({
        sampleId,
        sourceId,
        imageId,
        isRight: row.isRight === 1,
        wasRight: row.wasRight === 1,
        isSame: isSameAnswer(answer, transform, source),
        gaveNone: answer.length === 0,
        hits: JSON.parse(row.hits),
      })
    }
  }
  return found
}

/** A run's answered and scored samples, and whether each has its image at a known size. */
export function answeredSamples(db: Database, runId: number): { id: number; sourceId: string; hasImage: number }[] {
  return db
    .prepare<[number], { id: number; sourceId: string; hasImage: number }>(
      `SELECT samples.id, source_id AS sourceId, path IS NOT NULL AND ifnull(width * height, 0) > 0 AS hasImage
       FROM results JOIN samples ON samples.id = sample_id JOIN images ON images.id = image_id
       WHERE run_id = ? AND correct IS NOT NULL AND outcome <> 'error' AND ${hasOneReading(db, 'samples.id')}`,
    )
    .all(runId)
}

/** Undefined where this model has not been asked. */
export function paraphraseOf(db: Database, model: string, expression: string): string | undefined {
  const sql = 'SELECT paraphrase FROM paraphrases WHERE model = ? AND expression = ?'
  return prepared<[string, string], string>(db, sql).pluck().get(model, expression)
}

export function saveParaphrase(db: Database, model: string, expression: string, paraphrase: string): void {
  prepared(db, 'INSERT OR IGNORE INTO paraphrases VALUES (?, ?, ?)').run(model, expression, paraphrase)
}
