import type { TrashItem } from '../../contract/workspace.ts'
import { examples } from '../../core/format.ts'
import { inUseAmong } from '../store/corrections.ts'
import type { Database } from '../store/database.ts'
import { findDataset, listDatasets } from '../store/datasets.ts'
import {
  type EarlierSample,
  earlierSamples,
  keepEarlier,
  returnBelongings,
  runsRestingOn,
  stateOf,
  takeSample,
} from '../store/earlier-samples.ts'
import { refreshFingerprint } from '../store/fingerprint.ts'
import {
  type DatasetImage,
  dropUnusedImages,
  insertSamples,
  Outlines,
  type StoredRow,
  storedImages,
  storedSamples,
  updateSample,
  writeImages,
} from '../store/imported-rows.ts'
import { changeLabel, labelledSample } from '../store/labels.ts'
import { refreshMisses } from '../store/misses.ts'
import { rescoreSample } from '../store/results.ts'
import { addTrashItem, dropTrashItem, listTrash, restoreHolder } from '../store/trash.ts'

/** Keeps in the trash what an import changes or removes. Make it in the import's transaction, before any change. */
export class ImportUndo {
  readonly #db: Database
  readonly #name: string
  readonly #images: Map<string, DatasetImage>
  readonly #added: string[] = []
  #trashId: number | undefined

  constructor(db: Database, name: string) {
    this.#db = db
    this.#name = name
    this.#images = new Map(storedImages(db, name).map((image) => [image.name, image]))
  }

  keep(sourceId: string, before: StoredRow | undefined): void {
    if (before) keepEarlier(this.#db, this.#item(), sourceId, this.#stateOf(before))
    else this.#added.push(sourceId)
  }

  remove(datasetId: number, rows: readonly StoredRow[]): void {
    if (rows.length === 0) return
    const db = this.#db
    for (const row of rows)
      keepEarlier(db, this.#item(), row.id, { ...this.#stateOf(row), belongings: takeSample(db, row.rowId) })
    refreshMisses(db, new Set(rows.map(({ imageId }) => imageId)))
    dropUnusedImages(db, datasetId)
    refreshFingerprint(db, datasetId)
  }

  /** The item in the trash. An import that only adds samples needs none. */
  finish(): number | null {
    if (this.#trashId === undefined) return null
    for (const sourceId of this.#added) keepEarlier(this.#db, this.#trashId, sourceId, null)
    return this.#trashId
  }

  #stateOf(row: StoredRow): EarlierSample {
    return stateOf(this.#db, row, this.#images.get(row.image) as DatasetImage)
  }

  #item(): number {
    const [db, name] = [this.#db, this.#name]
    this.#trashId ??= addTrashItem(db, { kind: 'import', itemId: findDataset(db, name).id, name })
    return this.#trashId
  }
}

export function obstacleToUndo(db: Database, { id, itemId }: TrashItem): string | null {
  if (listTrash(db).some((later) => later.kind === 'import' && later.itemId === itemId && later.id > id))
    return 'A later import has changed this dataset again. Undo that one first.'
  const runs = runsRestingOn(db, id)
  return runs.length > 0 ? `Runs were made on the samples of this import (${examples(runs)}). Delete them first.` : null
}

/** A sample that the import added stays if anything rests on it by now. Returns the dataset's name. Call it inside a transaction. */
export function undoImport(db: Database, item: TrashItem): string {
  restoreHolder(db, item)
  const datasetId = item.itemId
  const name = listDatasets(db).find(({ id }) => id === datasetId)?.name as string
  const stored = new Map(storedSamples(db, name).map((row) => [row.id, row]))
  const outlines = new Outlines(db)
  const imageIds = new Map<string, number>()
  const touched = new Set<number>()
  const added: StoredRow[] = []
  for (const [sourceId, earlier] of earlierSamples(db, item.id)) {
    const now = stored.get(sourceId)
    if (now) touched.add(now.imageId)
    if (!earlier) {
      if (now) added.push(now)
      continue
    }
    const { row, image } = earlier
    const imageId = imageIds.get(image.name) ?? (writeImages(db, datasetId, [image]).get(image.name) as number)
    imageIds.set(image.name, imageId)
    touched.add(imageId)
    const rowId = now?.rowId ?? insertSamples(db, datasetId, [{ ...row, fields: { ...row, imageId } }])
    if (now) putBack(db, rowId, { ...row, imageId })
    outlines.write(rowId, earlier.outline)
    returnBelongings(db, rowId, earlier)
    if (now) rescoreSample(db, rowId)
  }
  const inUse = new Set(
    inUseAmong(
      db,
      added.map(({ rowId }) => rowId),
    ),
  )
  for (const { id, rowId } of added) if (!inUse.has(id)) takeSample(db, rowId)
  refreshMisses(db, touched)
  dropUnusedImages(db, datasetId)
  refreshFingerprint(db, datasetId)
  dropTrashItem(db, item.id)
  return name
}

/** What people have made of the label stays, over the earlier source. */
function putBack(db: Database, rowId: number, row: StoredRow): void {
  const { label, source } = labelledSample(db, rowId)
  const isBoxed = JSON.stringify(label.truth) !== JSON.stringify(source.truth)
  updateSample(db, rowId, row)
  const change = {
    ...(isBoxed && { truth: label.truth, origin: label.origin }),
    ...(label.expression !== source.expression && { expression: label.expression }),
  }
  if (Object.keys(change).length > 0) changeLabel(db, rowId, change)
}
