import { randomBytes } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { Label, LabelledSample } from '../../contract/annotate.ts'
import { InputError } from '../../core/errors.ts'
import type { Box } from '../../core/geometry/box.ts'
import { IS_TOUCHED, LABEL, WITH_CORRECTIONS } from './corrected-label.ts'
import type { Database } from './database.ts'
import { prepared } from './database.ts'
import { refreshFingerprint } from './fingerprint.ts'
import { refreshMisses } from './misses.ts'
import { loadSample } from './samples.ts'

interface Row {
  id: number
  sourceId: string
  sourceExpression: string
  sourceTruth: string | null
  expression: string
  truth: string | null
  origin: Label['origin']
  excluded: number
}

function select(db: Database, by: 'id' | 'image_id', value: number): LabelledSample[] {
  return db
    .prepare<[number], Row>(
      `SELECT id, source_id AS sourceId, samples.expression AS sourceExpression, samples.truth AS sourceTruth,
         ${LABEL.expression} AS expression, ${LABEL.truth} AS truth, ${LABEL.origin} AS origin, ${LABEL.isExcluded} AS excluded
       FROM samples ${WITH_CORRECTIONS} WHERE ${by} = ? ORDER BY id`,
    )
    .all(value)
    .map(({ id, sourceId, expression, origin, ...row }) => ({
      id,
      sourceId,
      label: { expression, truth: JSON.parse(row.truth ?? 'null'), origin, excluded: row.excluded === 1 },
      source: { expression: row.sourceExpression, truth: JSON.parse(row.sourceTruth ?? 'null') },
    }))
}

export function samplesOfImage(db: Database, imageId: number): LabelledSample[] {
  return select(db, 'image_id', imageId)
}

export function labelledSample(db: Database, sampleId: number): LabelledSample {
  const [sample] = select(db, 'id', sampleId)
  if (!sample) throw new InputError(`There is no sample ${sampleId}.`)
  return sample
}

/** Written in the app and in no run yet: nothing depends on its label, so a change needs no correction. */
function isDraft(db: Database, sampleId: number): boolean {
  const sql =
    'SELECT 1 FROM samples WHERE id = ? AND origin IS NOT NULL AND NOT EXISTS (SELECT 1 FROM results WHERE sample_id = id)'
  return db.prepare(sql).get(sampleId) !== undefined
}

export function changeLabel(db: Database, sampleId: number, change: Partial<Label>): void {
  db.transaction(() => {
    const { label, source } = labelledSample(db, sampleId)
    const expression = change.expression ?? label.expression
    const truth = change.truth === undefined ? label.truth : (change.truth ?? source.truth)
    const origin = (change.truth === undefined ? label.origin : change.origin) ?? 'drawn'
    const excluded = change.excluded ?? label.excluded
    if (isDraft(db, sampleId)) {
      db.prepare('UPDATE samples SET expression = ?, truth = ?, origin = ? WHERE id = ?').run(
        expression,
        JSON.stringify(truth),
        origin,
        sampleId,
      )
      Object.assign(source, { expression, truth })
      const { datasetId, imageId } = loadSample(db, sampleId)
      refreshFingerprint(db, datasetId)
      refreshMisses(db, [imageId])
    }
    const newTruth = isDeepStrictEqual(truth, source.truth) ? null : JSON.stringify(truth)
    const newExpression = expression === source.expression ? null : expression
    db.prepare('DELETE FROM corrections WHERE sample_id = ?').run(sampleId)
    if (newTruth === null && newExpression === null && !excluded) return
    db.prepare('INSERT INTO corrections (sample_id, truth, origin, expression, excluded) VALUES (?, ?, ?, ?, ?)').run(
      sampleId,
      newTruth,
      newTruth && origin,
      newExpression,
      Number(excluded),
    )
  }).immediate()
}

export function addSample(db: Database, imageId: number, label: Omit<Label, 'excluded'>): number {
  // Random, so that samples written in two workspaces never take each other's place in an import.
  const sourceId = randomBytes(6).toString('hex')
  const add = (): number => {
    const added = db
      .prepare<unknown[], { id: number; datasetId: number }>(
        `INSERT INTO samples (dataset_id, image_id, source_id, expression, truth, origin)
         SELECT dataset_id, id, ?, ?, ?, ? FROM images WHERE id = ? RETURNING id, dataset_id AS datasetId`,
      )
      .get(`s${sourceId}`, label.expression, JSON.stringify(label.truth), label.origin, imageId)
    if (!added) throw new InputError(`There is no image ${imageId}.`)
    refreshFingerprint(db, added.datasetId)
    refreshMisses(db, [imageId])
    return added.id
  }
  return db.transaction(add).immediate()
}

export function removeSample(db: Database, sampleId: number): void {
  db.transaction(() => {
    const { datasetId, imageId } = loadSample(db, sampleId)
    if (!isDraft(db, sampleId)) {
      throw new InputError('This sample was imported, or a run holds it, so it cannot be deleted. Exclude it instead.')
    }
    db.prepare('DELETE FROM samples WHERE id = ?').run(sampleId)
    refreshFingerprint(db, datasetId)
    refreshMisses(db, [imageId])
  }).immediate()
}

/** Somebody has given it another box, excluded it, or tagged its label as wrong. */
export function isLabelHandled(db: Database, id: number): boolean {
  const sql = `SELECT 1 FROM samples ${WITH_CORRECTIONS} WHERE id = :id AND (${LABEL.isRelabelled} OR ${LABEL.isExcluded})
    UNION SELECT 1 FROM taggings JOIN tags ON tags.id = tag_id WHERE sample_id = :id AND key = 'wrong-label'`
  return prepared(db, sql).get({ id }) !== undefined
}

export interface CorrectedResult {
  id: number
  truth: Box[] | null
  prediction: Box[]
  isRelabelled: number
  isReworded: number
  isExcluded: number
}

/** A run's finished results whose labels people have touched. */
export function correctedResults(db: Database, runId: number): CorrectedResult[] {
  return db
    .prepare<[number], Omit<CorrectedResult, 'truth' | 'prediction'> & { truth: string | null; prediction: string }>(
      `SELECT id, ${LABEL.truth} AS truth, prediction, ${LABEL.isRelabelled} AS isRelabelled,
         ${LABEL.isReworded} AS isReworded, ${LABEL.isExcluded} AS isExcluded
       FROM corrections CROSS JOIN results USING (sample_id) CROSS JOIN samples ON id = sample_id
       WHERE run_id = ? AND outcome <> 'pending' AND ${IS_TOUCHED}`,
    )
    .all(runId)
    .map((row) => ({ ...row, truth: JSON.parse(row.truth ?? 'null'), prediction: JSON.parse(row.prediction) }))
}
