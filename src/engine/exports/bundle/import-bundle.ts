import { NO_CORRECTION } from '../../../contract/annotate.ts'
import type { ImportedRun } from '../../../contract/datasets.ts'
import type { OnProgress } from '../../../contract/jobs.ts'
import { plural } from '../../../core/format.ts'
import { type CheckedImages, checkImages } from '../../datasets/check-images.ts'
import { EmbeddedImages } from '../../datasets/embedded-images.ts'
import { chosenFolder } from '../../datasets/find-images.ts'
import { imageKey } from '../../datasets/image-names.ts'
import { listImages } from '../../datasets/list-images.ts'
import { summariseImportedRun } from '../../datasets/predictions/imported-run.ts'
import { resolveTypedPath } from '../../datasets/typed-path.ts'
import { writeDataset } from '../../datasets/write-dataset.ts'
import { type Database, workspaceOf } from '../../store/database.ts'
import { findDataset, listDatasets, saveRule, saveWarnings } from '../../store/datasets.ts'
import { storedImages, storedSamples } from '../../store/imported-rows.ts'
import { labelledSample } from '../../store/labels.ts'
import { numberedName } from '../../store/names.ts'
import { insertSet, listSets } from '../../store/review-sets.ts'
import { sampleIdsOf } from '../../store/run-samples.ts'
import { findRun, freeRunName, type Run } from '../../store/runs.ts'
import { chooseDataset } from './choose-dataset.ts'
import { portableImageName } from './format.ts'
import { WorkMerger } from './merge-work.ts'
import { type Placement, placeSamples } from './place-samples.ts'
import { saveRun } from './save-run.ts'
import { type Staged, stageBundle } from './stage-bundle.ts'

export interface RunImport {
  path: string
  name?: string | undefined
  dataset?: string | undefined
  images?: string | undefined
}

interface Destination extends Placement {
  dataset: string
  /** The run here of a review set that the file has too. */
  home: Run | undefined
  checked: CheckedImages
}

/** Imports a colleague's file, all or nothing. No local label is replaced. */
export async function importRun(db: Database, request: RunImport, report: OnProgress): Promise<ImportedRun> {
  const embedded = new EmbeddedImages(workspaceOf(db))
  try {
    const chosen = request.images ? chosenFolder(request.images) : null
    const staged = await stageBundle(db, resolveTypedPath(request.path), embedded, report)
    const { header, samples, images } = staged
    const known = listSets(db).find(({ key }) => header.sets.some((set) => set.key === key))
    const origin = known && findRun(db, known.runId)
    const homeDataset = origin && findDataset(db, origin.datasetId).name
    const dataset = request.dataset ?? homeDataset ?? chooseDataset(db, header.dataset, samples)
    const placement = placeSamples(samples, storedSamples(db, dataset))
    const stored = new Map(storedImages(db, dataset).map((image) => [image.name, image]))
    const listed = listImages(placement.added, [...stored.values()]).map((image) => {
      const local = stored.get(image.name)
      const path = image.path ?? images.get(imageKey(portableImageName(image.name))) ?? null
      return { ...(local?.width ? local : image), path }
    })
    const checked = await checkImages(listed, { chosen, fallbacks: [] }, report)
    const destination = { ...placement, dataset, home: dataset === homeDataset ? origin : undefined, checked }
    return db.transaction(() => save(db, staged, destination, request, report)).immediate()
  } catch (error) {
    embedded.discard()
    throw error
  }
}

/** Work on a set that is here goes to that set's run. The file makes a run of its own if it has more, or is given a name. */
function save(
  db: Database,
  staged: Staged,
  destination: Destination,
  request: RunImport,
  report: OnProgress,
): ImportedRun {
  const { dataset, home, ids, added, relabelled, checked } = destination
  const { header, entries } = staged
  const names = listDatasets(db).map(({ name }) => name)
  const isJoined = names.includes(dataset)
  const { datasetId } = writeDataset(db, dataset, added, checked.images, report)
  if (!isJoined) saveRule(db, datasetId, header.run.rule)
  saveWarnings(db, datasetId, { images: checked.warnings })
  const rowIds = new Map(storedSamples(db, dataset).map(({ id, rowId }) => [id, rowId]))
  const sampleIds = ids.map((id) => rowIds.get(id) as number)
  const atHome = new Set(home && sampleIdsOf(db, home.id))
  const isReturn = home && !request.name && sampleIds.every((id) => atHome.has(id))
  const run = isReturn
    ? summariseImportedRun(db, home.id, [])
    : saveRun(db, staged, { name: request.name ?? freeRunName(db, header.run.name), datasetId, sampleIds }, report)

  const merger = new WorkMerger(db)
  for (const [position, sampleId] of sampleIds.entries()) {
    const entry = entries.get(position)
    if (home && atHome.has(sampleId)) merger.add(sampleId, home.id, entry)
    if (!isReturn) merger.add(sampleId, run.runId, entry)
    merger.addMasks(sampleId, entry.masks)
    // A box for a sample whose source has none here is somebody's work, whatever the file calls it.
    const { truth = null, origin = null } = staged.samples[position] ?? {}
    if (truth && labelledSample(db, sampleId).source.truth === null)
      merger.correct(sampleId, { ...NO_CORRECTION, truth: entry.correction?.truth ?? truth, origin })
    merger.correct(sampleId, entry.correction ?? NO_CORRECTION, entry.verdicts)
  }
  const remarks = [
    home &&
      `"${home.name}" here has the same review set, and took the file's tags and notes: ${plural(merger.changed, 'sample')} changed.`,
    ...saveSets(db, staged, run.runId, sampleIds, home !== undefined),
    ...merger.remarks,
    !isJoined &&
      !request.dataset &&
      names.includes(header.dataset.name) &&
      `Your dataset "${header.dataset.name}" does not seem to be the file's, so the file's is now "${dataset}".`,
    isJoined && added.length > 0 && `Added ${plural(added.length, 'sample')} to ${dataset}.`,
    isJoined && merger.corrected > 0 && `Took ${plural(merger.corrected, 'correction')} from the file.`,
    relabelled > 0 &&
      `The file has another ground-truth box for ${plural(relabelled, 'sample')}. The run is scored against yours.`,
  ].filter((remark) => typeof remark === 'string')
  return { ...run, warnings: [...run.warnings, ...remarks, ...checked.warnings] }
}

/** A set that is here already, but in another dataset, is copied under a new key. */
function saveSets(
  db: Database,
  { header, samples }: Staged,
  runId: number,
  sampleIds: number[],
  isHome: boolean,
): string[] {
  const idHere = new Map(samples.map(({ id }, position) => [id, sampleIds[position] as number]))
  return header.sets.flatMap(({ key, draw, ...set }) => {
    const here = listSets(db)
    const isKnown = here.some((other) => other.key === key)
    if (isKnown && isHome) return []
    const members = set.members.map(({ id, ...member }) => ({ ...member, sampleId: idHere.get(id) as number }))
    const name = numberedName(set.name, here)
    insertSet(db, { key: isKnown ? undefined : key, name, runId, draw, members })
    return name === set.name ? [] : [`The file's review set "${set.name}" is now "${name}", since that name was taken.`]
  })
}
