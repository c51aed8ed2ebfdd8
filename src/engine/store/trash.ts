import type { Contents, Deletable, Trashed, TrashItem } from '../../contract/workspace.ts'
import { InputError } from '../../core/errors.ts'
import type { Database } from './database.ts'
import { freeDatasetName } from './datasets.ts'
import { numberedName } from './names.ts'
import { listSets } from './review-sets.ts'
import { freeRunName } from './runs.ts'
import { detachSuperseded, freeSeriesName } from './series.ts'
import { listViews } from './views.ts'

// A deleted row gets a `trash_id`, and a prefix on its name and key that leaves those free for others.

const prefixOf = (trashId: number): string => `${trashId}\x1f`

/** Of the row of `runs` that is in scope, the run that it probes. */
const PROBED = '(SELECT source_id FROM probes WHERE probes.id = probe_id)'

/** The item's own rows first. */
const HIDDEN: Record<Deletable['kind'], [table: string, column: string][]> = {
  run: [
    ['runs', 'id'],
    ['runs', PROBED],
    ['review_sets', 'run_id'],
    ['review_sets', `(SELECT ${PROBED} FROM runs WHERE runs.id = run_id)`],
  ],
  series: [
    ['series', 'id'],
    ['runs', 'series_id'],
    [
      'runs',
      '(SELECT series_id FROM runs AS probed WHERE id = (SELECT source_id FROM probes WHERE probes.id = runs.probe_id))',
    ],
    ['review_sets', '(SELECT series_id FROM runs WHERE runs.id = run_id)'],
  ],
  dataset: [
    ['datasets', 'id'],
    ['views', 'dataset_id'],
  ],
  set: [['review_sets', 'id']],
}

const FREE_NAMES: Record<string, (db: Database, name: string) => string> = {
  runs: freeRunName,
  series: freeSeriesName,
  datasets: freeDatasetName,
  review_sets: (db, name) => numberedName(name, listSets(db)),
  views: (db, name) => numberedName(name, listViews(db)),
}

/** Newest first. */
export function listTrash(db: Database): TrashItem[] {
  const sql = 'SELECT id, kind, item_id AS itemId, name, deleted_at AS deletedAt FROM trash ORDER BY id DESC'
  return db.prepare<[], TrashItem>(sql).all()
}

export function findTrashItem(db: Database, trashId: number): TrashItem {
  const item = listTrash(db).find(({ id }) => id === trashId)
  if (!item) throw new InputError('That is no longer in the trash.')
  return item
}

export function addTrashItem(db: Database, item: Pick<TrashItem, 'kind' | 'itemId' | 'name'>): number {
  const sql = `INSERT INTO trash (kind, item_id, name, last_run_id)
    SELECT :kind, :itemId, :name, ifnull(max(id), 0) FROM runs`
  return Number(db.prepare(sql).run(item).lastInsertRowid)
}

export function dropTrashItem(db: Database, trashId: number): void {
  db.prepare('DELETE FROM trash WHERE id = ?').run(trashId)
}

/** Call it inside a transaction. */
export function moveToTrash(
  db: Database,
  kind: Deletable['kind'],
  { id, name }: { id: number; name: string },
): Trashed {
  const trashId = addTrashItem(db, { kind, itemId: id, name })
  for (const [table, column] of HIDDEN[kind]) {
    const key = table === 'review_sets' ? ', key = :prefix || key' : ''
    db.prepare(
      `UPDATE ${table} SET trash_id = :trashId, name = :prefix || name ${key} WHERE ${column} = :id AND trash_id IS NULL`,
    ).run({ trashId, id, prefix: prefixOf(trashId) })
  }
  return { trashId }
}

const HOLDERS: Record<TrashItem['kind'], string> = {
  set: 'SELECT runs.trash_id FROM review_sets JOIN runs ON runs.id = run_id WHERE review_sets.id = ?',
  run: `SELECT coalesce(probed.trash_id, series.trash_id, datasets.trash_id) FROM runs JOIN datasets ON datasets.id = runs.dataset_id
    LEFT JOIN probes ON probes.id = runs.probe_id LEFT JOIN runs AS probed ON probed.id = probes.source_id
    LEFT JOIN series ON series.id = runs.series_id WHERE runs.id = ?`,
  series: `SELECT datasets.trash_id FROM series JOIN runs ON runs.trash_id = series.trash_id
    JOIN datasets ON datasets.id = dataset_id WHERE series.id = ?`,
  import: 'SELECT trash_id FROM datasets WHERE id = ?',
  dataset: 'SELECT NULL WHERE ?',
}

/** Brings back the run or dataset that the item belongs to, if that was deleted after it. */
export function restoreHolder(db: Database, { kind, itemId }: TrashItem): void {
  const trashId = db.prepare<[number], number | null>(HOLDERS[kind]).pluck().get(itemId)
  if (trashId) takeFromTrash(db, findTrashItem(db, trashId))
}

/** For all but an import. Returns the name that it now has. Call it inside a transaction. */
export function takeFromTrash(db: Database, item: TrashItem): string {
  restoreHolder(db, item)
  detachSuperseded(db, item.id)
  const { length } = prefixOf(item.id)
  // The same set may have been imported again in the meantime.
  db.prepare(
    `UPDATE review_sets SET key = iif(substr(key, :length + 1) IN (SELECT key FROM review_sets), lower(hex(randomblob(12))),
       substr(key, :length + 1)) WHERE trash_id = :id`,
  ).run({ id: item.id, length })
  const names = HIDDEN[item.kind as Deletable['kind']].flatMap(([table]) =>
    db
      .prepare<[number], { id: number; name: string }>(`SELECT id, name FROM ${table} WHERE trash_id = ?`)
      .all(item.id)
      .map((row) => {
        const name = FREE_NAMES[table]?.(db, row.name.slice(length))
        db.prepare(`UPDATE ${table} SET trash_id = NULL, name = ? WHERE id = ?`).run(name, row.id)
        return name
      }),
  )
  dropTrashItem(db, item.id)
  return names[0] ?? item.name
}

/** For good. Returns how many items there were. Call it inside a transaction. */
export function emptyTrash(db: Database): number {
  for (const table of ['review_sets', 'runs', 'series', 'datasets'])
    db.exec(`DELETE FROM ${table} WHERE trash_id IS NOT NULL`)
  db.exec(`DELETE FROM datasets WHERE derived_from IS NOT NULL
    AND id NOT IN (SELECT dataset_id FROM probes UNION SELECT dataset_id FROM runs)`)
  return db.prepare('DELETE FROM trash').run().changes
}

const OF_DATASET = 'CROSS JOIN samples ON samples.id = sample_id WHERE dataset_id = :id'

const OF_SERIES =
  '(SELECT id FROM runs WHERE series_id = :id AND trash_id IS (SELECT trash_id FROM series WHERE id = :id))'
const COUNTS: Record<TrashItem['kind'], Partial<Record<keyof Contents, string>>> = {
  run: {
    results: 'SELECT finished FROM runs WHERE id = :id',
    tags: 'SELECT count(*) FROM taggings WHERE run_id = :id',
    notes: "SELECT count(*) FROM reviews WHERE run_id = :id AND note <> ''",
    sets: 'SELECT count(*) FROM review_sets WHERE run_id = :id AND trash_id IS (SELECT trash_id FROM runs WHERE id = :id)',
  },
  series: {
    results: `SELECT total(finished) FROM runs WHERE id IN ${OF_SERIES}`,
    tags: `SELECT count(*) FROM taggings WHERE run_id IN ${OF_SERIES}`,
    notes: `SELECT count(*) FROM reviews WHERE run_id IN ${OF_SERIES} AND note <> ''`,
    sets: `SELECT count(*) FROM review_sets WHERE run_id IN ${OF_SERIES} AND trash_id IS (SELECT trash_id FROM series WHERE id = :id)`,
  },
  dataset: {
    samples: 'SELECT count(*) FROM samples WHERE dataset_id = :id',
    tags: `SELECT count(*) FROM taggings ${OF_DATASET} AND run_id IS NULL`,
    notes: `SELECT count(*) FROM reviews ${OF_DATASET} AND run_id IS NULL AND note <> ''`,
    corrections: `SELECT count(*) FROM corrections ${OF_DATASET}`,
  },
  set: { samples: 'SELECT count(*) FROM review_members WHERE set_id = :id' },
  import: { samples: 'SELECT count(state) FROM earlier_samples WHERE trash_id = :id' },
}

/** For an import, `id` is that of its item in the trash. */
export function contentsOf(db: Database, kind: TrashItem['kind'], id: number): Contents {
  const counted = Object.entries(COUNTS[kind]).map(([name, sql]) => [name, db.prepare(sql).pluck().get({ id })])
  return { samples: 0, results: 0, tags: 0, notes: 0, corrections: 0, sets: 0, ...Object.fromEntries(counted) }
}
