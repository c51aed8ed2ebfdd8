import { InputError } from '../../core/errors.ts'
import { examples } from '../../core/format.ts'
import { type FileKind, type LayoutChoice, layoutChoiceSchema } from '../../core/mapping/mapping.ts'
import type { Database } from './database.ts'

export interface SavedMapping {
  name: string
  choice: LayoutChoice
}

/** It replaces one of the same name. Of a request, only what describes the layout is kept. */
export function saveMapping(db: Database, kind: FileKind, name: string, choice: LayoutChoice): void {
  const sql = 'REPLACE INTO mappings (kind, name, choice) VALUES (?, ?, ?)'
  db.prepare(sql).run(kind, name.trim(), JSON.stringify(layoutChoiceSchema.parse(choice)))
}

/** Newest first. */
export function listMappings(db: Database, kind: FileKind): SavedMapping[] {
  return db
    .prepare<[string], { name: string; choice: string }>(
      'SELECT name, choice FROM mappings WHERE kind = ? ORDER BY rowid DESC',
    )
    .all(kind)
    .map(({ name, choice }) => ({ name, choice: JSON.parse(choice) }))
}

export function findMapping(db: Database, kind: FileKind, name: string): LayoutChoice {
  const all = listMappings(db, kind)
  const found = all.find((saved) => saved.name === name)
  if (found) return found.choice
  const known =
    all.length > 0
      ? ` This workspace has: ${examples(
          all.map((saved) => saved.name),
          20,
        )}.`
      : ''
  throw new InputError(`No mapping for ${kind === 'dataset' ? 'a dataset' : kind} is saved as "${name}".${known}`)
}
