import type { Checkpoint, SeriesSource } from '../../contract/series.ts'
import { InputError } from '../../core/errors.ts'
import { type Database, prepared } from './database.ts'
import { freeRunName, renameRun } from './runs.ts'

/** The runs of one model at several steps of its training. */
export interface Series {
  id: number
  name: string
  datasetId: number
  source: SeriesSource
  /** By step. There is at least one. */
  checkpoints: Checkpoint[]
}

function checkpointsOf(db: Database, seriesId: number): Checkpoint[] {
  const sql = 'SELECT step, id AS runId, name AS run FROM runs WHERE series_id = ? AND trash_id IS NULL ORDER BY step'
  return prepared<[number], Checkpoint>(db, sql).all(seriesId)
}

/** Newest first. One whose runs were all deleted is left out, and comes back with any of them. */
export function listSeries(db: Database): Series[] {
  const sql = `SELECT series.id, series.name, source, dataset_id AS datasetId FROM series JOIN runs ON series_id = series.id
    WHERE runs.trash_id IS NULL GROUP BY series.id ORDER BY series.id DESC`
  return prepared<[], Pick<Series, 'id' | 'name' | 'datasetId'> & { source: string }>(db, sql)
    .all()
    .map((row) => ({ ...row, source: JSON.parse(row.source), checkpoints: checkpointsOf(db, row.id) }))
}

/** By name or by id. */
export function findSeries(db: Database, key: string | number): Series {
  const all = listSeries(db)
  const found = all.find(({ id, name }) => id === key || name === key)
  if (found) return found
  const known = all.map(({ name }) => name).join(', ')
  throw new InputError(
    `There is no series "${key}". ${known ? `This workspace has: ${known}.` : 'This workspace has none yet.'}`,
  )
}

export interface PlaceInSeries {
  id: number
  name: string
  step: number
}

export function seriesOfRun(db: Database, runId: number): PlaceInSeries | null {
  const sql = 'SELECT series.id, series.name, step FROM runs JOIN series ON series.id = series_id WHERE runs.id = ?'
  return prepared<[number], PlaceInSeries>(db, sql).get(runId) ?? null
}

/** Those of the run's series from this step on, in order. Empty for a run in no series. */
export function runsAlongside(db: Database, runId: number, since = 0): number[] {
  const series = seriesOfRun(db, runId)
  return (series ? checkpointsOf(db, series.id) : []).filter(({ step }) => step >= since).map(({ runId }) => runId)
}

/** Makes the series if it is new, and returns its id. */
export function addCheckpoint(db: Database, name: string, source: SeriesSource, step: number, runId: number): number {
  const add = (): number => {
    const sql = `INSERT INTO series (name, source) VALUES (?, ?) ON CONFLICT DO UPDATE SET source = excluded.source RETURNING id`
    const id = db.prepare(sql).pluck().get(name, JSON.stringify(source)) as number
    if (checkpointsOf(db, id).some((other) => other.step === step))
      throw new InputError(`Another import has just added step ${step} to ${name}.`)
    db.prepare('UPDATE runs SET series_id = ?, step = ? WHERE id = ?').run(id, step, runId)
    return id
  }
  return db.transaction(add).immediate()
}

/** The name, or the first of "name-2", "name-3"… that no series has. */
export function freeSeriesName(db: Database, name: string): string {
  const taken = new Set(db.prepare('SELECT name FROM series').pluck().all())
  let free = name
  for (let suffix = 2; taken.has(free); suffix++) free = `${name}-${suffix}`
  return free
}

/** The runs that an import named after it follow. Call it inside a transaction. */
export function renameSeries(db: Database, id: number, typed: string): void {
  const [{ name: before, checkpoints }, name] = [findSeries(db, id), typed.trim()]
  if (name === before) return
  if (!name) throw new InputError('Give the series a name.')
  if (freeSeriesName(db, name) !== name) throw new InputError(`A series named "${name}" exists.`)
  db.prepare('UPDATE series SET name = ? WHERE id = ?').run(name, id)
  for (const { step, runId, run } of checkpoints)
    if (run === `${before}-${step}`) renameRun(db, runId, freeRunName(db, `${name}-${step}`))
}

/** Before these runs leave the trash: one whose step was imported again, or on another dataset, then stands alone. */
export function detachSuperseded(db: Database, trashId: number): void {
  db.prepare(
    `UPDATE runs SET series_id = NULL WHERE trash_id = ? AND EXISTS (SELECT 1 FROM runs AS other
       WHERE series_id = runs.series_id AND trash_id IS NULL AND (step = runs.step OR dataset_id <> runs.dataset_id))`,
  ).run(trashId)
}

/** Each scored result of a run, with 1 or 0. */
export function hitsOf(db: Database, runId: number, only?: readonly number[]): Iterable<[sampleId: number, 0 | 1]> {
  const among = only ? 'AND sample_id IN (SELECT value FROM json_each(:only))' : ''
  const sql = `SELECT json_group_array(json_array(sample_id, correct)) FROM results
    WHERE run_id = :runId AND correct IS NOT NULL ${among}`
  const found = db.prepare<object, string>(sql).pluck()
  return JSON.parse(found.get({ runId, only: JSON.stringify(only ?? []) }) ?? '[]')
}

/** The samples from whose reply no answer could be read. */
export function unreadIn(db: Database, runId: number): number[] {
  const sql = "SELECT sample_id FROM results WHERE run_id = ? AND outcome IN ('unreadable', 'no-answer')"
  return db.prepare<[number], number>(sql).pluck().all(runId)
}
