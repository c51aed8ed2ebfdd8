import type { OnProgress } from '../../../contract/jobs.ts'
import type { ImportedSeries, SeriesSource } from '../../../contract/series.ts'
import { InputError } from '../../../core/errors.ts'
import { examples, formatCount } from '../../../core/format.ts'
import { warningsByStep } from '../../../core/series/steps.ts'
import type { Database } from '../../store/database.ts'
import { findDataset } from '../../store/datasets.ts'
import { freeRunName } from '../../store/runs.ts'
import { addCheckpoint, findSeries, listSeries } from '../../store/series.ts'
import { withProposal } from '../describe-file.ts'
import { importPredictions } from '../predictions/import-predictions.ts'
import { resolveTypedPath } from '../typed-path.ts'
import { checkpointsIn } from './checkpoint-files.ts'

/** For a series that exists, what is left out is as it was last time. */
export interface SeriesImport extends Partial<SeriesSource> {
  name: string
  /** Without one, the first checkpoint's log makes it. */
  dataset?: string | number | undefined
  saveMapping?: string | undefined
}

/** Makes a run of each checkpoint that the series lacks. One that cannot be read does not hold up the others. */
export async function importSeries(db: Database, request: SeriesImport, report: OnProgress): Promise<ImportedSeries> {
  const { name: typedName, dataset: asked, saveMapping, ...given } = request
  const name = typedName.trim()
  if (!name) throw new InputError('Give the series a name.')
  const known = listSeries(db).find((series) => series.name === name)
  let datasetId = asked === undefined ? known?.datasetId : findDataset(db, asked).id
  if (known && known.datasetId !== datasetId)
    throw new InputError(
      `The series ${name} is on ${findDataset(db, known.datasetId).name}. Give this one another name.`,
    )

  const chosen = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined))
  if (known?.source.map) chosen.map = { ...known.source.map, ...given.map }
  const { folder: typedFolder, files: part, images, ...rules }: Partial<SeriesSource> = { ...known?.source, ...chosen }
  if (!typedFolder) throw new InputError('Name the folder of checkpoints.')
  const folder = resolveTypedPath(typedFolder)
  const { checkpoints, empty } = checkpointsIn(folder, part)
  const fresh = checkpoints.filter(({ step }) => !known?.checkpoints.some((held) => held.step === step))

  const added: ImportedSeries['added'] = []
  const failed: { step: number; error: InputError }[] = []
  const warned: { step: number; warnings: string[] }[] = []
  for (const [done, { step, files }] of fresh.entries()) {
    const onProgress = (): void => report({ step: 'Importing checkpoints', done, total: fresh.length })
    try {
      const source = { ...rules, path: files, dataset: datasetId, ...(datasetId === undefined && { images }) }
      const asRun = { ...source, saveMapping, name: freeRunName(db, `${name}-${step}`), datasetName: name }
      const imported = await withProposal(
        db,
        { ...source, kind: 'predictions' },
        importPredictions(db, asRun, onProgress),
      )
      const { runId, name: run, total, correct, accuracy, warnings } = imported
      datasetId = imported.datasetId
      addCheckpoint(db, name, { ...rules, folder, files: part }, step, runId)
      added.push({ step, runId, run, total, correct, accuracy })
      warned.push({ step, warnings })
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      failed.push({ step, error })
    }
  }
  const [first] = failed
  if (first && added.length === 0)
    throw new InputError(`Step ${formatCount(first.step)}: ${first.error.message}`, first.error.problem)

  const series = findSeries(db, name)
  return {
    seriesId: series.id,
    name,
    datasetId: series.datasetId,
    dataset: findDataset(db, series.datasetId).name,
    checkpoints: series.checkpoints.length,
    added,
    failed: failed.map(({ step }) => step),
    warnings: [
      ...failed.map(({ step, error }) => `Step ${formatCount(step)} was not imported. ${error.message}`),
      ...(empty.length > 0 ? [`No predictions were found in ${examples(empty)}.`] : []),
      ...warningsByStep(warned),
    ],
  }
}
