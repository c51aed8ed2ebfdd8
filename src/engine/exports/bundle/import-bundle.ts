import type { ImportedRun } from '../../../contract/datasets.ts'
import type { OnProgress } from '../../../contract/jobs.ts'
import { parseSettings, type Settings } from '../../../core/agent/settings.ts'
import { InputError } from '../../../core/errors.ts'
import { examples, formatCount, plural } from '../../../core/format.ts'
import { methodNamed } from '../../../core/methods/index.ts'
import { planOf } from '../../../core/methods/plan.ts'
import { resolveConfig } from '../../../core/methods/resolve-config.ts'
import { checkImages } from '../../datasets/check-images.ts'
import { EmbeddedImages } from '../../datasets/embedded-images.ts'
import { checkCount } from '../../datasets/files/read.ts'
import { hasFields, parseRow } from '../../datasets/files/rows.ts'
import { chosenFolder } from '../../datasets/find-images.ts'
import { imageKey } from '../../datasets/image-names.ts'
import { listImages } from '../../datasets/list-images.ts'
import { summariseImportedRun } from '../../datasets/predictions/imported-run.ts'
import type { ReadSample } from '../../datasets/read-sample.ts'
import { writeDataset } from '../../datasets/write-dataset.ts'
import type { Database } from '../../store/database.ts'
import { workspaceOf } from '../../store/database.ts'
import { datasetLike, saveWarnings } from '../../store/datasets.ts'
import { storedImages, storedSamples } from '../../store/imported-rows.ts'
import { ReviewMerger } from '../../store/merge-review.ts'
import { resultOf, saveResult } from '../../store/results.ts'
import { freeRunName, insertRun } from '../../store/runs.ts'
import { Staging } from '../../store/staging.ts'
import { type Entry, entrySchema, type Header, pictureSchema, portableImageName, portableSettings } from './format.ts'
import { placeSamples } from './place-samples.ts'
import { bundleRows, parseHeader } from './read-bundle.ts'

export interface RunImport {
  path: string
  name?: string | undefined
  dataset?: string | undefined
  images?: string | undefined
}

interface Staged {
  header: Header
  settings: Settings | null
  samples: ReadSample[]
  /** The path of each included picture, by its key. */
  pictures: Map<string, string>
  entries: Staging<Omit<Entry, 'sample'>>
}

/** Imports a colleague's file, all or nothing. Results are scored again here, and no local label or work is replaced. */
export async function importRun(db: Database, request: RunImport, report: OnProgress): Promise<ImportedRun> {
  const embedded = new EmbeddedImages(workspaceOf(db))
  try {
    const chosen = request.images ? chosenFolder(request.images) : null
    const { header, settings, samples, pictures, entries } = await stage(db, request.path, embedded, report)
    const dataset = request.dataset ?? datasetLike(db, header.dataset)?.name ?? header.dataset.name
    const before = storedSamples(db, dataset)
    const { ids, added, relabelled } = placeSamples(samples, before)
    const known = new Map(storedImages(db, dataset).map((image) => [image.name, image]))
    const listed = listImages(added, [...known.values()]).map((image) => {
      const local = known.get(image.name)
      const path = image.path ?? pictures.get(imageKey(portableImageName(image.name))) ?? null
      return { ...(local?.width ? local : image), path }
    })
    const checked = await checkImages(listed, { chosen, fallbacks: [] }, report)

    const save = (): ImportedRun => {
      const { datasetId } = writeDataset(db, dataset, added, checked.images, report)
      saveWarnings(db, datasetId, { images: checked.warnings })
      const rowIds = new Map(storedSamples(db, dataset).map(({ id, rowId }) => [id, rowId]))
      const sampleIds = ids.map((id) => rowIds.get(id) as number)
      const name = request.name ?? freeRunName(db, header.run.name)
      const runId = insertRun(db, { name, datasetId, settings, sampleIds })
      const corrections = saveEntries(db, runId, sampleIds, entries, report)
      const run = summariseImportedRun(db, runId, [
        ...header.run.warnings,
        ...cautions(header, settings, samples.length),
      ])
      const changes = [
        before.length > 0 && added.length > 0 && `Added ${plural(added.length, 'sample')} to ${dataset}.`,
        before.length > 0 &&
          corrections > 0 &&
          `Took ${plural(corrections, 'correction')} from the file, for samples that had none.`,
        relabelled > 0 &&
          `The file has another true box for ${plural(relabelled, 'sample')}. The run is scored against yours.`,
      ].filter((change) => change !== false)
      return { ...run, warnings: [...run.warnings, ...changes, ...checked.warnings] }
    }
    return db.transaction(save).immediate()
  } catch (error) {
    embedded.discard()
    throw error
  }
}

/** Checks the whole file before anything is saved. */
async function stage(db: Database, path: string, embedded: EmbeddedImages, report: OnProgress): Promise<Staged> {
  const ids = new Set<string>()
  let staged: Staged | undefined
  let percent = -1
  const onShare = (share: number): void => {
    if (percent === Math.floor(share * 100)) return
    percent = Math.floor(share * 100)
    report({ step: 'Reading the file', done: percent, total: 100 })
  }
  for await (const row of bundleRows(path, onShare)) {
    if (!staged) {
      const header = parseHeader(row)
      const settings = header.run.settings == null ? null : parseSettings(portableSettings(header.run.settings))
      if (settings) resolveConfig(settings)
      staged = { header, settings, samples: [], pictures: new Map(), entries: new Staging(db) }
    } else if (hasFields(row.value, 'picture')) {
      const { picture, base64 } = parseRow(pictureSchema, row)
      staged.pictures.set(imageKey(portableImageName(picture)), embedded.keep(Buffer.from(base64, 'base64')))
      checkCount(path, staged.pictures.size)
    } else {
      const { sample, ...entry } = parseRow(entrySchema, row)
      if (ids.has(sample.id)) throw new InputError(`${row.where} repeats the sample "${sample.id}".`)
      if (entry.result.trace?.oracle && !staged.settings?.oracle) {
        throw new InputError(`${row.where} is an oracle's trace, in a run that does not say it is an oracle.`)
      }
      if (entry.result.trace) methodNamed(entry.result.trace.method)
      ids.add(sample.id)
      staged.entries.put(staged.samples.length, entry)
      checkCount(path, staged.samples.push({ ...sample, image: portableImageName(sample.image), idIsDerived: false }))
    }
  }
  if (!staged?.samples.length) throw new InputError(`${path} holds no results.`)
  return staged
}

/** Returns the number of corrections that were new. */
function saveEntries(
  db: Database,
  runId: number,
  sampleIds: number[],
  entries: Staged['entries'],
  report: OnProgress,
): number {
  const merger = new ReviewMerger(db, runId)
  for (const [done, sampleId] of sampleIds.entries()) {
    if (done % 500 === 0) report({ step: 'Saving results', done, total: sampleIds.length })
    const entry = entries.get(done)
    saveResult(db, runId, sampleId, entry.result.trace ? resultOf(entry.result.trace) : untraced(entry.result))
    merger.add(sampleId, entry)
  }
  return merger.corrections
}

/** Release 0.1.0 called a prediction that was left out unreadable. */
function untraced(result: Entry['result']): Entry['result'] {
  return result.outcome === 'unreadable' ? { ...result, outcome: 'no-answer' } : result
}

function cautions(header: Header, settings: Settings | null, count: number): string[] {
  const config = settings && resolveConfig(settings)
  const addresses = config
    ? [config.detector.url, config.agent.url, ...planOf(config).roles.map((role) => config[role].baseUrl)]
    : []
  const servers = [...new Set(addresses.filter((address) => typeof address === 'string'))]
  return [
    count < header.run.total &&
      `These are ${formatCount(count)} of the ${formatCount(header.run.total)} samples of the original run, so its accuracy may be another.`,
    servers.length > 0 &&
      `This run came from a file and names ${examples(servers, 4)}. Replaying it or running from it sends your data there.`,
  ].filter((caution) => caution !== false)
}
