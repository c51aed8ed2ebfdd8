import { implement, type Router } from '@orpc/server'
import { datasetsContract } from '../../contract/datasets.ts'
import type { EngineContext } from '../context.ts'
import { inDataChild } from '../datasets/data-child.ts'
import { importDataset } from '../datasets/import-dataset.ts'
import { Jobs } from '../datasets/jobs.ts'
import { DatasetSummaries } from '../datasets/summaries.ts'
import { fetchRefCoco } from '../fetch/fetch-refcoco.ts'
import { planFetch } from '../fetch/sources.ts'
import { findDataset } from '../store/samples.ts'

export function datasetsRouter({ db, workspace, keep }: EngineContext): Router<typeof datasetsContract, object> {
  const os = implement(datasetsContract)
  const jobs = keep(new Jobs())
  const summaries = new DatasetSummaries(db)
  return {
    list: os.list.handler(() => summaries.list()),
    preview: os.preview.handler(({ input, signal }) =>
      inDataChild('previewDataset', { ...input, workspace }, undefined, signal),
    ),
    import: os.import.handler(({ input }) =>
      jobs.start(`Import ${input.name}`, (report, signal) => importDataset({ ...input, workspace }, report, signal)),
    ),
    linkImages: os.linkImages.handler(({ input: { datasetId, images } }) =>
      jobs.start(`Link the images of ${findDataset(db, datasetId).name}`, (report, signal) =>
        inDataChild('linkImages', { workspace, dataset: datasetId, images }, report, signal),
      ),
    ),
    planFetch: os.planFetch.handler(({ input }) => planFetch(input)),
    fetch: os.fetch.handler(({ input }) =>
      jobs.start(`Fetch ${input.name}`, (report, signal) => fetchRefCoco({ ...input, workspace }, report, signal)),
    ),
    importPredictions: os.importPredictions.handler(({ input: { datasetId, ...input } }) =>
      jobs.start(`Import predictions as ${input.name}`, (report, signal) =>
        inDataChild('importPredictions', { ...input, workspace, dataset: datasetId }, report, signal),
      ),
    ),
    importRun: os.importRun.handler(({ input }) =>
      jobs.start('Import a shared run', (report, signal) =>
        inDataChild('importRun', { ...input, workspace }, report, signal),
      ),
    ),
    jobs: os.jobs.handler(() => jobs.list()),
    dismissJob: os.dismissJob.handler(({ input }) => jobs.dismiss(input.jobId)),
    delete: os.delete.handler(({ input }) => inDataChild('deleteDataset', { workspace, dataset: input.datasetId })),
  }
}
