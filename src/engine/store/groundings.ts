import type { GroundingCard, KeptGrounding } from '../../contract/groundings.ts'
import { InputError } from '../../core/errors.ts'
import { carriedOver } from '../../core/methods/schema.ts'
import { traceSchema } from '../../core/pipeline/trace.ts'
import type { Database } from './database.ts'

type NewGrounding = Pick<KeptGrounding, 'image' | 'name' | 'record' | 'settings' | 'trace'>

export function insertGrounding(db: Database, { image, name, record, settings, trace }: NewGrounding): number {
  const sql = 'INSERT INTO groundings (picture, name, record, settings, trace) VALUES (?, ?, ?, ?, ?)'
  const json = [record, settings, trace].map((part) => JSON.stringify(part))
  return Number(db.prepare(sql).run(image, name, ...json).lastInsertRowid)
}

export function findGrounding(db: Database, id: number): KeptGrounding {
  const row = db
    .prepare<[number], KeptGrounding & Record<'record' | 'settings' | 'trace', string>>(
      `SELECT id, picture AS image, name, record, settings, trace, created_at AS createdAt, (SELECT samples.id FROM samples
         JOIN datasets ON datasets.id = dataset_id WHERE samples.id = sample_id AND trash_id IS NULL) AS sampleId
       FROM groundings WHERE id = ?`,
    )
    .get(id)
  if (!row) throw new InputError('This grounding has been deleted.')
  return {
    ...row,
    record: JSON.parse(row.record),
    settings: carriedOver(JSON.parse(row.settings)),
    trace: traceSchema.parse(JSON.parse(row.trace)),
  }
}

/** Newest first. */
export function listGroundings(db: Database, image: string | null, limit: number): GroundingCard[] {
  return db
    .prepare<unknown[], GroundingCard & { answer: string }>(
      `SELECT id, picture AS image, name, created_at AS createdAt,
         json_extract(trace, '$.query', '$.image', '$.prediction', '$.confidence', '$.error') AS answer
       FROM groundings WHERE picture = ifnull(?, picture) ORDER BY id DESC LIMIT ?`,
    )
    .all(image, limit)
    .map(({ answer, ...row }) => {
      const [query, size, prediction, confidence, error] = JSON.parse(answer)
      return { ...row, query, size, prediction, confidence: confidence ?? undefined, error }
    })
}

export function groundedImages(db: Database): Set<string> {
  return new Set(db.prepare<[], string>('SELECT DISTINCT picture FROM groundings').pluck().all())
}

export function linkSample(db: Database, id: number, sampleId: number): void {
  db.prepare('UPDATE groundings SET sample_id = ? WHERE id = ?').run(sampleId, id)
}

export function removeGrounding(db: Database, id: number): void {
  db.prepare('DELETE FROM groundings WHERE id = ?').run(id)
}
