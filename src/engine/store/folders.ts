import type { Folder, FolderImage } from '../../contract/annotate.ts'
import { LABEL, WITH_CORRECTIONS } from './corrected-label.ts'
import type { Database } from './database.ts'
import type { DatasetImage } from './imported-rows.ts'
import { LACKS_MASK } from './made-masks.ts'

/** Newest first. */
export function listFolders(db: Database): Folder[] {
  return db
    .prepare<[], Folder>(
      `SELECT id AS datasetId, name, folder AS path,
         (SELECT count(*) FROM images WHERE dataset_id = datasets.id) AS images,
         (SELECT count(*) FROM samples WHERE dataset_id = datasets.id) AS expressions
       FROM datasets WHERE folder IS NOT NULL AND trash_id IS NULL ORDER BY id DESC`,
    )
    .all()
}

export function listImages(db: Database, datasetId: number): FolderImage[] {
  type Row = Pick<FolderImage, 'id' | 'name' | 'expressions' | 'unmasked'> &
    Record<'width' | 'height' | 'found', number | null> & { unlabelled: string }
  return db
    .prepare<[number], Row>(
      `SELECT id, name, width, height, path IS NOT NULL AS found,
         (SELECT count(*) FROM samples WHERE image_id = images.id) AS expressions,
         (SELECT count(*) FROM samples ${WITH_CORRECTIONS} WHERE image_id = images.id AND ${LACKS_MASK}) AS unmasked,
         (SELECT json_group_array(json_object('id', samples.id, 'expression', ${LABEL.expression})) FROM samples ${WITH_CORRECTIONS}
          WHERE image_id = images.id AND ${LABEL.truth} IS NULL AND NOT ${LABEL.isExcluded}) AS unlabelled
       FROM images WHERE dataset_id = ? ORDER BY id`,
    )
    .all(datasetId)
    .map(({ width, height, found, unlabelled, ...image }) => {
      const size = width && height ? { width, height } : null
      return { ...image, size, isMissing: !found || !size, unlabelled: JSON.parse(unlabelled) }
    })
}

/** The size and the hash are null where no sample depends on them. */
export function imagesWithSizeInUse(db: Database, datasetId: number): DatasetImage[] {
  const sql = `SELECT name, path, iif(used, width, NULL) AS width, iif(used, height, NULL) AS height, iif(used, hash, NULL) AS hash
    FROM (SELECT *, EXISTS (SELECT 1 FROM samples WHERE image_id = images.id) AS used FROM images WHERE dataset_id = ?)
    ORDER BY id`
  return db.prepare<[number], DatasetImage>(sql).all(datasetId)
}

export function moveFolder(db: Database, datasetId: number, folder: string): void {
  db.prepare('UPDATE datasets SET folder = ? WHERE id = ?').run(folder, datasetId)
}
