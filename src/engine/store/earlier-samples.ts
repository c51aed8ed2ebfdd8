import { type Correction, type MadeMask, NO_CORRECTION, type SignedVerdict } from '../../contract/annotate.ts'
import type { Segmentation } from '../../core/sample.ts'
import { type Rejection, readCorrection, rejectCorrections, rejectionsOf, saveCorrection } from './corrections.ts'
import { type Database, prepared } from './database.ts'
import type { DatasetImage, StoredRow } from './imported-rows.ts'
import { madeMasksOf, saveMask } from './made-masks.ts'
import { loadResult, type Result, saveResult } from './results.ts'
import { type Layer, readLayers, replaceLayer } from './reviews.ts'
import { importedMaskOf } from './samples.ts'
import { readVerdicts, replaceVerdicts } from './verdicts.ts'

// What an import changed or removed, which the trash keeps so that it can be undone.

/** What goes with a sample that is removed. */
interface Belongings {
  results: [runId: number, Result][]
  layers: Layer[]
  rejections: Rejection[]
  /** These two are absent from what 0.2.0 kept. */
  masks?: MadeMask[]
  verdicts?: SignedVerdict[]
}

export interface EarlierSample {
  row: StoredRow
  image: DatasetImage
  outline: Segmentation | null
  correction: Correction
  belongings?: Belongings
}

/** Call it before the sample changes. */
export function stateOf(db: Database, row: StoredRow, image: DatasetImage): EarlierSample {
  return { row, image, outline: importedMaskOf(db, row.rowId), correction: readCorrection(db, row.rowId) }
}

/** Deletes the sample, also from the runs that hold it. */
export function takeSample(db: Database, sampleId: number): Belongings {
  const sql = 'SELECT run_id FROM results WHERE sample_id = ?'
  const runIds = prepared<[number], number>(db, sql).pluck().all(sampleId)
  const belongings = {
    results: runIds.map((runId): [number, Result] => [runId, loadResult(db, runId, sampleId) as Result]),
    layers: [null, ...runIds].flatMap((runId) =>
      readLayers(db, sampleId, runId).filter((layer) => layer.runId === runId),
    ),
    rejections: rejectionsOf(db, sampleId),
    masks: madeMasksOf(db, sampleId),
    verdicts: readVerdicts(db, sampleId),
  }
  prepared(db, 'DELETE FROM results WHERE sample_id = ?').run(sampleId)
  prepared(db, 'DELETE FROM samples WHERE id = ?').run(sampleId)
  return belongings
}

export function returnBelongings(db: Database, sampleId: number, { belongings, correction }: EarlierSample): void {
  if (!belongings) return
  for (const mask of belongings.masks ?? []) saveMask(db, sampleId, mask)
  saveCorrection(db, sampleId, { ...NO_CORRECTION, ...correction })
  rejectCorrections(db, sampleId, belongings.rejections)
  replaceVerdicts(db, sampleId, belongings.verdicts ?? [])
  for (const [runId, result] of belongings.results) {
    prepared(db, 'INSERT OR IGNORE INTO results (run_id, sample_id) VALUES (?, ?)').run(runId, sampleId)
    if (result.outcome !== 'pending') saveResult(db, runId, sampleId, result)
  }
  for (const layer of belongings.layers) replaceLayer(db, sampleId, layer)
}

/** Null for a sample that was not there. */
export function keepEarlier(db: Database, trashId: number, sourceId: string, state: EarlierSample | null): void {
  prepared(db, 'INSERT INTO earlier_samples VALUES (?, ?, ?)').run(trashId, sourceId, state && JSON.stringify(state))
}

/** One at a time, since they may hold traces. */
export function* earlierSamples(db: Database, trashId: number): Generator<[sourceId: string, EarlierSample | null]> {
  const ids = db.prepare<[number], string>('SELECT source_id FROM earlier_samples WHERE trash_id = ? ORDER BY rowid')
  const state = db.prepare<[number, string], string>(
    'SELECT state FROM earlier_samples WHERE trash_id = ? AND source_id = ?',
  )
  for (const id of ids.pluck().all(trashId)) yield [id, JSON.parse(state.pluck().get(trashId, id) ?? 'null')]
}

/** The names of the runs that were made after an import, on samples that it changed or added. */
export function runsRestingOn(db: Database, trashId: number): string[] {
  const sql = `SELECT runs.name FROM trash JOIN runs ON runs.dataset_id = item_id AND runs.id > last_run_id
    WHERE trash.id = ? AND runs.trash_id IS NULL AND EXISTS (
      SELECT 1 FROM earlier_samples AS earlier
      CROSS JOIN samples ON samples.dataset_id = item_id AND samples.source_id = earlier.source_id
      CROSS JOIN results ON run_id = runs.id AND sample_id = samples.id WHERE earlier.trash_id = trash.id)`
  return db.prepare<[number], string>(sql).pluck().all(trashId)
}
