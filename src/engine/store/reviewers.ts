import type { Reviewer } from '../../contract/review.ts'
import { InputError } from '../../core/errors.ts'
import type { Database } from './database.ts'
import { freeName, namesake } from './names.ts'

const PEOPLE = "(SELECT id FROM reviewers WHERE kind <> 'model')"

/** SQL for the work of `:reviewer`, or where that is null of everyone but models. */
export const BY_REVIEWER = `iif(:reviewer IS NULL, reviewer_id IN ${PEOPLE}, reviewer_id = :reviewer)`

export function listReviewers(db: Database): Reviewer[] {
  return db.prepare<[], Reviewer>('SELECT id, key, name, kind FROM reviewers ORDER BY id').all()
}

export function findReviewer(db: Database, id: number): Reviewer {
  const reviewer = listReviewers(db).find((one) => one.id === id)
  if (!reviewer) throw new InputError(`There is no reviewer number ${id}.`)
  return reviewer
}

export function createReviewer(
  db: Database,
  { name, kind, key }: Omit<Reviewer, 'id' | 'key'> & { key?: string },
): Reviewer {
  const sql = 'INSERT INTO reviewers (name, kind, key) VALUES (?, ?, ifnull(?, lower(hex(randomblob(12)))))'
  const { lastInsertRowid } = db.prepare(sql).run(freeName(name, 'reviewer', listReviewers(db)), kind, key ?? null)
  return findReviewer(db, Number(lastInsertRowid))
}

/** Created if there is none. A model's tags never go under a person's name, nor the other way round. */
export function reviewerNamed(db: Database, name: string, kind: 'person' | 'model'): Reviewer {
  const known = namesake(name, listReviewers(db))
  if (!known || known.kind === kind) return known ?? createReviewer(db, { name, kind })
  const holds = { person: "a person's tags", model: "a model's tags", settled: 'the settled disagreements' }[known.kind]
  throw new InputError(`The name "${known.name}" holds ${holds}, and these are a ${kind}'s. Choose another name.`)
}

export function renameReviewer(db: Database, id: number, name: string): Reviewer {
  if (findReviewer(db, id).kind !== 'person') throw new InputError('Only a person can be renamed.')
  const others = listReviewers(db).filter((other) => other.id !== id)
  db.prepare('UPDATE reviewers SET name = ? WHERE id = ?').run(freeName(name, 'reviewer', others), id)
  return findReviewer(db, id)
}
