import type { SavedView } from '../../contract/browse.ts'
import type { SampleFilter } from '../../contract/filter.ts'
import { InputError } from '../../core/errors.ts'
import type { Database } from './database.ts'
import { datasetOf } from './filter-facts.ts'
import { freeName } from './names.ts'

export interface ViewToSave {
  id?: number | undefined
  name: string
  filter: SampleFilter
}

export function listViews(db: Database): SavedView[] {
  return db
    .prepare<[], Omit<SavedView, 'filter'> & { filter: string }>(
      'SELECT id, name, dataset_id AS datasetId, filter FROM views WHERE trash_id IS NULL ORDER BY name',
    )
    .all()
    .map((view) => ({ ...view, filter: JSON.parse(view.filter) }))
}

export function saveView(db: Database, given: ViewToSave): SavedView {
  return db
    .transaction(() => {
      const views = listViews(db)
      const others = views.filter(({ id }) => id !== given.id)
      if (given.id !== undefined && others.length === views.length) throw new InputError('This view has been deleted.')
      const name = freeName(given.name, 'view', others)
      const datasetId = datasetOf(db, given.filter)
      const filter = { ...given.filter, dataset: datasetId }
      const { lastInsertRowid } = db
        .prepare('REPLACE INTO views (id, name, dataset_id, filter) VALUES (?, ?, ?, ?)')
        .run(given.id ?? null, name, datasetId, JSON.stringify(filter))
      return { id: Number(lastInsertRowid), name, datasetId, filter }
    })
    .immediate()
}

export function deleteView(db: Database, id: number): void {
  db.prepare('DELETE FROM views WHERE id = ?').run(id)
}
