import type { ImportedDataset } from '../../contract/datasets.ts'
import type { OnProgress } from '../../contract/jobs.ts'
import { InputError } from '../../core/errors.ts'
import { examples, plural } from '../../core/format.ts'
import { inUseAmong } from '../store/corrections.ts'
import type { Database } from '../store/database.ts'
import { workspaceOf } from '../store/database.ts'
import { findDataset, freeDatasetName, saveRule, saveWarnings } from '../store/datasets.ts'
import { type StoredRow, storedImages, storedSplits } from '../store/imported-rows.ts'
import { saveMapping } from '../store/mappings.ts'
import { drawnSamples } from '../store/review-sets.ts'
import { addSourceFiles } from '../store/source-files.ts'
import { checkImages } from './check-images.ts'
import { EmbeddedImages } from './embedded-images.ts'
import { chosenFolder, foldersBeside } from './find-images.ts'
import { labelWarnings, splitWarnings } from './label-warnings.ts'
import { listImages } from './list-images.ts'
import { placeBoxes } from './place-boxes.ts'
import { placeMasks } from './place-masks.ts'
import type { DatasetSource } from './read-dataset.ts'
import { readDataset } from './read-dataset.ts'
import type { ReadSample } from './read-sample.ts'
import { DatasetSummaries } from './summaries.ts'
import { ImportUndo } from './undo-import.ts'
import { writeDataset } from './write-dataset.ts'

export interface DatasetImport extends DatasetSource {
  name: string
  /** Takes only the first samples of each split. */
  limit?: number | undefined
  /** Also where a run or people's work rests on the samples that it changes. It takes their images as they are now. */
  replace?: boolean | undefined
  /** Removes the samples of earlier imports that the files do not list, also from the runs that hold them. */
  removeUnlisted?: boolean | undefined
  /** The name to keep its mapping under. */
  saveMapping?: string | undefined
}

/**
 * Creates the dataset or updates it by sample id, all or nothing. It reads and checks everything first, so that the
 * write lock is held only for the one transaction that saves it.
 */
export async function importDataset(
  db: Database,
  request: DatasetImport,
  report: OnProgress,
): Promise<ImportedDataset> {
  const { limit } = request
  const name = request.name.trim()
  if (!name) throw new InputError('Give the dataset a name.')
  const chosen = request.images ? chosenFolder(request.images) : null
  const embedded = new EmbeddedImages(workspaceOf(db))
  try {
    const read = await readDataset(request, { report, keepImage: embedded.keep })
    const samples = limit
      ? [...Map.groupBy(read.samples, ({ split }) => split).values()].flatMap((members) => members.slice(0, limit))
      : read.samples
    const listed = listImages(samples, storedImages(db, name))
    const own = new Set(request.replace ? samples.map(({ image }) => image) : [])
    for (const image of listed) if (own.has(image.name)) image.hash = null
    const { images, warnings } = await checkImages(listed, { chosen, fallbacks: foldersBeside(read.folders) }, report)
    placeBoxes(samples, images)
    placeMasks(samples, images)
    const splits = [...samples, ...storedSplits(db, name)].map(({ split }) => split)
    const labels = [...read.warnings, ...labelWarnings(samples, images), ...splitWarnings(splits)]
    const { added, updated, removed, kept, outdated, keptEdits, datasetId, trashId } = db
      .transaction(() => {
        const undo = new ImportUndo(db, name)
        const written = writeDataset(db, name, samples, images, report, (id, before) => undo.keep(id, before))
        const unlisted = limit ? [] : written.unlisted
        // A review set is a fixed draw, so its samples stay.
        const drawn = drawnSamples(db)
        const isRemoved = ({ rowId }: StoredRow): boolean => Boolean(request.removeUnlisted) && !drawn.has(rowId)
        const [removed, kept] = [unlisted.filter(isRemoved), unlisted.filter((row) => !isRemoved(row))]
        if (!request.replace) refuseIfInUse(db, name, written.replaced, removed)
        undo.remove(written.datasetId, removed)
        addSourceFiles(db, written.datasetId, read.files)
        if (read.rule) saveRule(db, written.datasetId, read.rule)
        if (request.saveMapping) saveMapping(db, 'dataset', request.saveMapping, request)
        saveWarnings(db, written.datasetId, { labels, images: warnings })
        return { ...written, removed: removed.length, kept, trashId: undo.finish() }
      })
      .immediate()
    const { id, fingerprint, conflicts, ...summary } = new DatasetSummaries(db).get(datasetId)
    if (kept.length > 0) summary.warnings.push(keptInWords(kept, samples, request.removeUnlisted))
    if (keptEdits > 0) {
      summary.warnings.push(
        `Kept your edits of ${plural(keptEdits, 'sample')} as corrections, since the file has another label.`,
      )
    }
    if (outdated > 0) {
      summary.warnings.push(
        `The image or expression of ${plural(outdated, 'sample')} changed. Existing results and tags are for the earlier one.`,
      )
    }
    const removable = request.removeUnlisted ? [] : kept.map(({ rowId }) => rowId)
    const [unlisted, unlistedInUse] = [removable.length, inUseAmong(db, removable).length]
    const { paths, format, map, box, rule, nullIsAbsent } = request
    const source = { paths, images: request.images, format, map, box, rule, nullIsAbsent }
    return {
      datasetId,
      ...summary,
      rule: findDataset(db, datasetId).rule,
      added,
      updated,
      removed,
      unlisted,
      unlistedInUse,
      trashId,
      source,
    }
  } catch (error) {
    embedded.discard()
    throw error
  }
}

function keptInWords(kept: readonly StoredRow[], listed: readonly ReadSample[], areDrawn?: boolean): string {
  const splits = new Set(listed.map(({ split }) => split))
  const whole = [...new Set(kept.flatMap(({ split }) => (split === null || splits.has(split) ? [] : [split])))]
  const which = areDrawn
    ? ', since a review set holds them'
    : whole.length > 0
      ? `, including all of ${examples(whole)}`
      : ''
  return `Kept ${plural(kept.length, 'earlier sample')} that this import does not list${which}.`
}

function refuseIfInUse(db: Database, name: string, replaced: readonly number[], removed: readonly StoredRow[]): void {
  const changing = inUseAmong(db, replaced)
  const going = inUseAmong(
    db,
    removed.map(({ rowId }) => rowId),
  )
  const ids = [...changing, ...going]
  if (ids.length === 0) return
  const effects = [
    changing.length > 0 && `change the image, expression or box of ${plural(changing.length, 'sample')}`,
    going.length > 0 && `remove ${plural(going.length, 'sample')}`,
  ].filter(Boolean)
  throw new InputError(
    `Nothing was imported. It would ${effects.join(' and ')} in "${name}" that runs or people's work rest on (${examples(ids)}).`,
    { code: 'samples-in-use', freeName: freeDatasetName(db, name) },
  )
}
