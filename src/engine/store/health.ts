import { ProblemError } from '../../core/errors.ts'
import type { Database } from './database.ts'

/** Rewrites the format number as it stands, which a read-only or full disk refuses. */
export function touch(db: Database): void {
  db.pragma(`user_version = ${db.pragma('user_version', { simple: true })}`)
}

/** SQLite's version. Throws for a damaged database. */
export function checkIntegrity(db: Database): string {
  const verdict = db.pragma('quick_check(1)', { simple: true })
  if (verdict !== 'ok') throw new ProblemError(`the database is damaged: ${verdict}`, { code: 'workspace-damaged' })
  return db.prepare('SELECT sqlite_version()').pluck().get() as string
}
