import type { DatasetSummary } from '../../contract/datasets.ts'
import { InputError } from '../../core/errors.ts'
import type { BenchmarkRule } from '../../core/geometry/benchmark-rule.ts'
import { untakenName } from '../../core/sample.ts'
import type { Database } from './database.ts'

export interface Dataset {
  id: number
  name: string
  fingerprint: string
  /** Set when its images are a folder opened for annotation. */
  folder: string | null
  /** How its new runs are counted. */
  rule: BenchmarkRule
  /** The dataset that a probe made it from. Such a one is in no list. */
  derivedFrom: number | null
}

export function listDatasets(db: Database): Dataset[] {
  const sql =
    'SELECT id, name, fingerprint, folder, rule, derived_from AS derivedFrom FROM datasets WHERE trash_id IS NULL ORDER BY id'
  return db.prepare<[], Dataset>(sql).all()
}

export function freeDatasetName(db: Database, wanted: string): string {
  return untakenName(
    wanted,
    listDatasets(db).map(({ name }) => name),
  )
}

/** By name or by id. */
export function findDataset(db: Database, key: string | number): Dataset {
  const datasets = listDatasets(db)
  const dataset = datasets.find(({ id, name }) => key === id || key === name)
  if (dataset) return dataset
  const known = datasets.flatMap(({ name, derivedFrom }) => (derivedFrom === null ? name : [])).join(', ')
  throw new InputError(`There is no dataset "${key}". ${known ? `This workspace has: ${known}.` : 'Import one first.'}`)
}

/** One with the same samples and labels, of the same name if possible. */
export function datasetLike(
  db: Database,
  { name, fingerprint }: Pick<Dataset, 'name' | 'fingerprint'>,
): Dataset | undefined {
  const alike = listDatasets(db).filter((dataset) => dataset.fingerprint === fingerprint)
  return alike.find((dataset) => dataset.name === name) ?? alike[0]
}

export function insertDataset(db: Database, name: string, folder: string | null = null): number {
  return Number(db.prepare('INSERT INTO datasets (name, folder) VALUES (?, ?)').run(name, folder).lastInsertRowid)
}

/** Runs that exist keep the rule that they were made under. */
export function saveRule(db: Database, id: number, rule: BenchmarkRule): void {
  db.prepare('UPDATE datasets SET rule = ? WHERE id = ?').run(rule, id)
}

/** What the last import found in the labels, and what the last search found of the images. */
export interface StoredWarnings {
  labels?: string[]
  images?: string[]
}

export function saveWarnings(db: Database, id: number, warnings: StoredWarnings): void {
  db.prepare('UPDATE datasets SET warnings = json_patch(warnings, ?) WHERE id = ?').run(JSON.stringify(warnings), id)
}

export type CountedDataset = Omit<DatasetSummary, 'splits' | 'warnings'> & { warnings: StoredWarnings }

export function countDataset(db: Database, id: number): CountedDataset {
  const row = db
    .prepare(
      `SELECT id, name, fingerprint, warnings, derived_from IS NOT NULL AS isDerived, (SELECT count(*) FROM samples WHERE dataset_id = :id) AS samples, counts.*,
         (SELECT count(*) FROM correction_conflicts CROSS JOIN samples ON samples.id = sample_id WHERE dataset_id = :id) AS conflicts
       FROM datasets, (SELECT count(*) AS images, count(*) - count(path) AS missingImages FROM images WHERE dataset_id = :id) AS counts
       WHERE id = :id`,
    )
    .get({ id }) as CountedDataset & { warnings: string }
  return { ...row, isDerived: Boolean(row.isDerived), warnings: JSON.parse(row.warnings) }
}

/** In the order of their first samples. */
export function splitsOf(db: Database, id: number): { name: string | null; samples: number }[] {
  return db
    .prepare<[number], { name: string | null; samples: number }>(
      'SELECT split AS name, count(*) AS samples FROM samples WHERE dataset_id = ? GROUP BY split ORDER BY min(id)',
    )
    .all(id)
}
