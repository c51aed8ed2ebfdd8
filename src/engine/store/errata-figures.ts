import type { ErrataCounts } from '../../contract/analysis.ts'
import type { Box } from '../../core/geometry/box.ts'
import { labelsOf } from './connection.ts'
import { LABEL } from './corrected-label.ts'
import { type Database, prepared } from './database.ts'

// What errata do to a run's figures.

/** By sample, the other objects that count as right. None under the source labels. */
export function otherReadings(db: Database, only: number | null = null): Map<number, Box[]> {
  if (labelsOf(db) === 'source') return new Map()
  const sql = `SELECT sample_id, also FROM corrections WHERE also IS NOT NULL AND ${only ? 'sample_id =' : 'NULL IS'} ?`
  const rows = prepared<[number | null], [number, string]>(db, sql)
  return new Map(
    rows
      .raw()
      .all(only)
      .map(([id, also]) => [id, JSON.parse(also)]),
  )
}

const REJUDGED = 'main.results INDEXED BY corrected_results WHERE run_id = ? AND corrected IS NOT NULL'

/** The IoU under each set of labels, of the results on which the two may differ. */
export function bothOverlaps(
  db: Database,
  runId: number,
): { id: number; source: number | null; corrected: number | null }[] {
  const sql = `SELECT sample_id AS id, iou AS source, corrected ->> 'iou' AS corrected FROM ${REJUDGED}`
  return prepared<[number], { id: number; source: number | null; corrected: number | null }>(db, sql).all(runId)
}

/** The samples whose labels or scores are not the source's. */
export function rejudgedSamples(db: Database, runId: number | null): number[] {
  const sql = `SELECT sample_id FROM corrections UNION SELECT sample_id FROM ${REJUDGED}`
  return prepared<[number | null], number>(db, sql).pluck().all(runId)
}

/** Among a run's finished results. */
export function countErrata(db: Database, runId: number): ErrataCounts {
  const kept = `NOT ${LABEL.isExcluded}`
  const sql = `SELECT total(${LABEL.isRelabelled} AND ${kept}) AS relabelled, total(${LABEL.isAmbiguous} AND ${kept}) AS ambiguous,
      total(${LABEL.isReworded} AND ${kept}) AS reworded, total(${LABEL.isExcluded}) AS excluded,
      total(${kept} AND corrected ->> 'iou' IS NULL AND ${LABEL.truth} IS NOT NULL) AS unasked,
      total(asked <> samples.expression) AS askedOther
    FROM (SELECT sample_id AS id, asked, corrected FROM ${REJUDGED}) AS rejudged CROSS JOIN main.samples USING (id)
    LEFT JOIN corrections ON sample_id = samples.id`
  return prepared<[number], ErrataCounts>(db, sql).get(runId) as ErrataCounts
}

export type SetAside = Record<'dropped' | 'unasked', number>

/**
 * By split, the labelled samples that errata keep out of these runs' figures: the dropped ones, and those that some of the
 * runs answered in other words. None under the source labels.
 */
export function setAsideIn(db: Database, datasetId: number, runIds: readonly number[]): Map<string | null, SetAside> {
  if (labelsOf(db) === 'source') return new Map()
  const sql = `SELECT split, total(${LABEL.isExcluded}) AS dropped, total(NOT ${LABEL.isExcluded}) AS unasked
    FROM main.samples LEFT JOIN corrections ON sample_id = id WHERE +dataset_id = ? AND samples.truth IS NOT NULL AND id IN (
      SELECT sample_id FROM corrections WHERE excluded
      UNION SELECT sample_id FROM main.results INDEXED BY corrected_results
      WHERE run_id IN (SELECT value FROM json_each(?)) AND corrected IS NOT NULL AND corrected ->> 'iou' IS NULL)
    GROUP BY split`
  const rows = prepared<[number, string], SetAside & { split: string | null }>(db, sql)
  return new Map(rows.all(datasetId, JSON.stringify(runIds)).map(({ split, ...aside }) => [split, aside]))
}
