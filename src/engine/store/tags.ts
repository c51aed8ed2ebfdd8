import type { NewTag, Tag, TagChange } from '../../contract/review.ts'
import { InputError } from '../../core/errors.ts'
import type { Database } from './database.ts'
import { freeName } from './names.ts'

/** As they lie on the keyboard. */
const DIGITS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 0]

export function listTags(db: Database): Tag[] {
  return db
    .prepare<[], Omit<Tag, 'archived'> & { archived: number }>(
      'SELECT id, name, colour, scope, digit, archived, description FROM tags ORDER BY id',
    )
    .all()
    .map((tag) => ({ ...tag, archived: tag.archived === 1 }))
}

export function findTag(db: Database, id: number): Tag {
  const tag = listTags(db).find((one) => one.id === id)
  if (!tag) throw new InputError(`There is no tag number ${id}.`)
  return tag
}

function freeDigit(tags: readonly Tag[]): number | null {
  return DIGITS.find((digit) => !tags.some((tag) => tag.digit === digit)) ?? null
}

export function createTag(db: Database, { name, colour, scope, description = '' }: NewTag): Tag {
  return db
    .transaction(() => {
      const tags = listTags(db)
      const { lastInsertRowid } = db
        .prepare('INSERT INTO tags (name, colour, scope, digit, description) VALUES (?, ?, ?, ?, ?)')
        .run(freeName(name, 'tag', tags), colour, scope, freeDigit(tags), description)
      return findTag(db, Number(lastInsertRowid))
    })
    .immediate()
}

/** Taking another tag's digit swaps the two. Archiving frees the digit, and keeps every use of the tag. */
export function updateTag(db: Database, change: TagChange): Tag {
  return db
    .transaction(() => {
      const tag = findTag(db, change.id)
      const others = listTags(db).filter(({ id }) => id !== tag.id)
      const { name = tag.name, colour = tag.colour, archived = tag.archived, description = tag.description } = change
      const { digit: wanted = tag.archived ? freeDigit(others) : tag.digit } = change
      const digit = archived ? null : wanted
      const holder = others.find((other) => digit !== null && other.digit === digit)
      const setDigit = db.prepare('UPDATE tags SET digit = ? WHERE id = ?')
      setDigit.run(null, tag.id)
      if (holder) setDigit.run(tag.digit, holder.id)
      db.prepare('UPDATE tags SET name = ?, colour = ?, archived = ?, digit = ?, description = ? WHERE id = ?').run(
        freeName(name, 'tag', others),
        colour,
        Number(archived),
        digit,
        description,
        tag.id,
      )
      return findTag(db, tag.id)
    })
    .immediate()
}

/** A tag as it travels to another workspace. */
export type PortableTag = Pick<Tag, 'name' | 'colour' | 'scope' | 'description'> & { key: string }

export function portableTags(db: Database): Map<number, PortableTag> {
  const sql = 'SELECT id, key, name, colour, scope, description FROM tags'
  const tags = db.prepare<[], PortableTag & { id: number }>(sql).all()
  return new Map(tags.map(({ id, ...tag }) => [id, tag]))
}

export function insertPortableTag(db: Database, tag: PortableTag): number {
  const sql =
    'INSERT INTO tags (key, name, colour, scope, description) VALUES (:key, :name, :colour, :scope, :description)'
  return Number(db.prepare(sql).run(tag).lastInsertRowid)
}
