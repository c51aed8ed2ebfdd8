import { InputError } from '../../core/errors.ts'
import { examples } from '../../core/format.ts'
import { type FileKind, type LayoutChoice, layoutChoiceSchema, type SavedMapping } from '../../core/mapping/mapping.ts'
import type { Database } from './database.ts'

/** It replaces one of the same name. Of a request, only what describes the layout is kept. */
export function saveMapping(db: Database, kind: FileKind, name: string, choice: LayoutChoice): void {
  const sql = 'REPLACE INTO mappings (kind, name, choice) VALUES (?, ?, ?)'
  db.prepare(sql).run(kind, name.trim(), JSON.stringify(layoutChoiceSchema.parse(choice)))
}

/** Newest first. */
export function listMappings(db: Database, kind?: FileKind): SavedMapping[] {
  return db
    .prepare<[string | null], Omit<SavedMapping, 'choice'> & { choice: string }>(
      'SELECT kind, name, choice FROM mappings WHERE kind = ifnull(?, kind) ORDER BY rowid DESC',
    )
    .all(kind ?? null)
    .map((row) => ({ ...row, choice: JSON.parse(row.choice) }))
}

/** A dataset's mapping and a log's may share a name, so without `kind` there may be two. */
function mappingsNamed(db: Database, name: string, kind: FileKind | undefined): [SavedMapping, ...SavedMapping[]] {
  const all = listMappings(db, kind)
  const [found, ...others] = all.filter((saved) => saved.name === name.trim())
  if (found) return [found, ...others]
  const names = examples(
    all.map((saved) => saved.name),
    20,
  )
  const purpose = kind ? ` for ${kind === 'dataset' ? 'a dataset' : kind}` : ''
  throw new InputError(
    `No mapping${purpose} is saved as "${name}".${all.length > 0 ? ` This workspace has: ${names}.` : ''}`,
  )
}

export function findMapping(db: Database, kind: FileKind, name: string): LayoutChoice {
  return mappingsNamed(db, name, kind)[0].choice
}

/** Returns what it held, by which it can be saved again. */
export function deleteMapping(db: Database, name: string, kind?: FileKind): SavedMapping {
  const [found, other] = mappingsNamed(db, name, kind)
  if (other) throw new InputError(`"${name}" names a mapping for a dataset and one for predictions. Give its kind.`)
  db.prepare('DELETE FROM mappings WHERE kind = ? AND name = ?').run(found.kind, found.name)
  return found
}
