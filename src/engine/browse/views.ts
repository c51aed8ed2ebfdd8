import type { View } from '../../contract/browse.ts'
import type { SampleFilter } from '../../contract/filter.ts'
import { InputError } from '../../core/errors.ts'
import { freeName } from '../review/names.ts'
import type { Database } from '../store/database.ts'
import { datasetOf } from './sample-index.ts'

export interface ViewToSave {
  id?: number | undefined
  name: string
  filter: SampleFilter
}

export function listViews(db: Database): View[] {
  return db
    .prepare<[], Omit<View, 'filter'> & { filter: string }>(
      'SELECT id, name, dataset_id AS datasetId, filter FROM views ORDER BY name',
    )
    .all()
    .map((view) => ({ ...view, filter: JSON.parse(view.filter) }))
}

export function saveView(db: Database, given: ViewToSave): View {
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
