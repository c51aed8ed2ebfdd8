import type { ListedTrashItem, Restored } from '../../contract/workspace.ts'
import { InputError } from '../../core/errors.ts'
import { type Database, requireWritable } from '../store/database.ts'
import { contentsOf, findTrashItem, listTrash, takeFromTrash } from '../store/trash.ts'
import { obstacleToUndo, undoImport } from './undo-import.ts'

export function trashWithContents(db: Database): ListedTrashItem[] {
  return listTrash(db).map((item) => {
    const isImport = item.kind === 'import'
    const contents = contentsOf(db, item.kind, isImport ? item.id : item.itemId)
    return { ...item, contents, obstacle: isImport ? obstacleToUndo(db, item) : null }
  })
}

/** Brings back a run, a dataset or a review set, or undoes an import. */
export function restore(db: Database, trashId: number): Restored {
  requireWritable(db)
  return db
    .transaction(() => {
      const item = findTrashItem(db, trashId)
      const { kind } = item
      if (kind !== 'import') return { kind, name: takeFromTrash(db, item) }
      const obstacle = obstacleToUndo(db, item)
      if (obstacle) throw new InputError(obstacle)
      return { kind, name: undoImport(db, item) }
    })
    .immediate()
}
