import type { LookAt, LooksStatus } from '../../contract/looks.ts'
import { LABEL, WITH_CORRECTIONS } from './corrected-label.ts'
import { type Database, prepared } from './database.ts'
import { storedAddress } from './samples.ts'

/** The source's truth where there is one, as the facets have it. */
export const TARGET = `ifnull(samples.truth, ${LABEL.truth})`

const vectorIn = (blob: Uint8Array): Int8Array => new Int8Array(blob.buffer, blob.byteOffset, blob.length)
const blobOf = (vector: Int8Array): Uint8Array => new Uint8Array(vector.buffer, vector.byteOffset, vector.length)

export function looksStatusOf(db: Database, datasetId: number): LooksStatus {
  const sql = `SELECT count(*) AS images, count(embeddings.id) AS embedded
    FROM images LEFT JOIN embeddings ON image_id = images.id AND target = '' WHERE dataset_id = ? AND path IS NOT NULL`
  return prepared<[number], LooksStatus>(db, sql).get(datasetId) as LooksStatus
}

export interface Unembedded {
  imageId: number
  path: string
  /** As stored: the JSON of a sample's ground-truth boxes, or '' for the whole image. */
  targets: string[]
}

export function unembeddedIn(db: Database, datasetId: number): Unembedded[] {
  const sql = `SELECT image_id AS imageId, path, transform, json_group_array(target) AS targets
    FROM (SELECT id AS image_id, '' AS target FROM images WHERE dataset_id = :datasetId
      UNION SELECT image_id, ${TARGET} || '' FROM samples ${WITH_CORRECTIONS} WHERE dataset_id = :datasetId) AS wanted
    JOIN images ON images.id = image_id
    WHERE path IS NOT NULL AND target <> '[]'
      AND NOT EXISTS (SELECT 1 FROM embeddings WHERE image_id = wanted.image_id AND target = wanted.target)
    GROUP BY image_id`
  return db
    .prepare<object, Omit<Unembedded, 'targets'> & { targets: string; transform: string | null }>(sql)
    .all({ datasetId })
    .map(({ imageId, path, transform, targets }) => ({
      imageId,
      path: storedAddress(path, transform) as string,
      targets: JSON.parse(targets),
    }))
}

export function saveEmbedding(db: Database, imageId: number, target: string, vector: Int8Array): void {
  const sql = 'REPLACE INTO embeddings (image_id, target, vector) SELECT id, ?, ? FROM images WHERE id = ?'
  prepared(db, sql).run(target, blobOf(vector), imageId)
}

export function embeddingsIn(db: Database, datasetId: number, at: LookAt): { id: number; vector: Int8Array }[] {
  const sql = `SELECT embeddings.id, vector FROM images CROSS JOIN embeddings ON image_id = images.id
    WHERE dataset_id = ? AND (target = '') = ? ORDER BY embeddings.id`
  const rows = db.prepare<[number, number], [number, Uint8Array]>(sql).raw()
  return rows.all(datasetId, Number(at === 'image')).map(([id, blob]) => ({ id, vector: vectorIn(blob) }))
}

/** Pairs of a sample's id and its embedding's. */
export function embeddingsOfSamples(db: Database, datasetId: number, at: LookAt): [number, number][] {
  const sql = `SELECT samples.id, embeddings.id FROM main.samples ${WITH_CORRECTIONS}
    CROSS JOIN embeddings ON embeddings.image_id = samples.image_id AND target = ${at === 'image' ? "''" : TARGET}
    WHERE dataset_id = ?`
  return db.prepare<[number], [number, number]>(sql).raw().all(datasetId)
}

export function hasUnclustered(db: Database, datasetId: number): boolean {
  const sql = `SELECT 1 FROM images CROSS JOIN embeddings ON image_id = images.id
    WHERE dataset_id = ? AND target <> '' AND cluster IS NULL`
  return db.prepare(sql).get(datasetId) !== undefined
}

/** Also tells the filters of every process that the dataset has new embeddings. */
export function saveClusters(
  db: Database,
  datasetId: number,
  clusters: readonly [id: number, cluster: number][],
): void {
  const update = db.prepare('UPDATE embeddings SET cluster = ? WHERE id = ?')
  for (const [id, cluster] of clusters) update.run(cluster, id)
  db.prepare("REPLACE INTO changes (kind, id) VALUES ('dataset', ?)").run(datasetId)
}

export function descriptionEmbedding(db: Database, description: string): Int8Array | undefined {
  const sql = 'SELECT vector FROM description_embeddings WHERE description = ?'
  const blob = prepared<[string], Uint8Array>(db, sql).pluck().get(description)
  return blob && vectorIn(blob)
}

export function saveDescription(db: Database, description: string, vector: Int8Array): void {
  db.prepare('REPLACE INTO description_embeddings VALUES (?, ?)').run(description, blobOf(vector))
}
