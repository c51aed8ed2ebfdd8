import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { implement, type Router } from '@orpc/server'
import { datasetsContract } from '../../contract/datasets.ts'
import { deleteDataset } from '../datasets/delete-dataset.ts'
import { planFetch } from '../datasets/fetch/sources.ts'
import { DatasetSummaries } from '../datasets/summaries.ts'
import { findDataset } from '../store/datasets.ts'
import { deleteMapping, listMappings, saveMapping } from '../store/mappings.ts'
import { findSample } from '../store/samples.ts'
import { write } from '../store/write.ts'
import type { EngineContext } from './context.ts'
import type { Work } from './job.worker.ts'
import { inScratchFolder, startWork } from './work.ts'

export function datasetsRouter(context: EngineContext): Router<typeof datasetsContract, object> {
  const { db } = context
  const os = implement(datasetsContract)
  const summaries = new DatasetSummaries(db)
  const start = <Name extends keyof Work>(
    title: string,
    operation: Name,
    input: Parameters<Work[Name]>[0],
  ): { jobId: number } => ({
    jobId: startWork(context, { kind: 'import', title }, operation, input).id,
  })
  return {
    list: os.list.handler(({ input }) => summaries.list(input)),
    preview: os.preview.handler(
      ({ input, signal }) =>
        startWork(context, { kind: 'chore', title: 'Preview', signal }, 'previewDataset', input).ended,
    ),
    describeFile: os.describeFile.handler(
      ({ input: { datasetId, ...input }, signal }) =>
        startWork(context, { kind: 'chore', title: 'Preview', signal }, 'describeFile', {
          ...input,
          dataset: datasetId,
        }).ended,
    ),
    mappings: {
      list: os.mappings.list.handler(() => listMappings(db)),
      save: os.mappings.save.handler(({ input }) =>
        write(db, () => saveMapping(db, input.kind, input.name, input.choice)),
      ),
      delete: os.mappings.delete.handler(({ input }) => write(db, () => deleteMapping(db, input.name, input.kind))),
    },
    import: os.import.handler(({ input }) => start(`Import ${input.name}`, 'importDataset', input)),
    linkImages: os.linkImages.handler(({ input: { datasetId, images } }) =>
      start(`${images ? 'Link' : 'Check'} the images of ${findDataset(db, datasetId).name}`, 'linkImages', {
        dataset: datasetId,
        images,
      }),
    ),
    planFetch: os.planFetch.handler(({ input }) => planFetch(input)),
    fetch: os.fetch.handler(({ input }) => start(`Fetch ${input.name}`, 'fetchRefCoco', input)),
    importPredictions: os.importPredictions.handler(({ input: { datasetId, ...input } }) =>
      start(`Import predictions as ${input.name}`, 'importPredictions', { ...input, dataset: datasetId }),
    ),
    previewPredictions: os.previewPredictions.handler(
      ({ input: { datasetId, ...input }, signal }) =>
        startWork(context, { kind: 'chore', title: 'Preview', signal }, 'previewPredictions', {
          ...input,
          dataset: datasetId,
        }).ended,
    ),
    uploadPredictions: os.uploadPredictions.handler(({ input: { lines, ...input }, signal }) =>
      inScratchFolder(async (folder) => {
        const path = join(folder, 'rows.jsonl')
        await writeFile(path, lines)
        const spec = { kind: 'import', title: `Import predictions as ${input.name}`, signal } as const
        return startWork(context, spec, 'importPredictions', { ...input, path }).ended
      }),
    ),
    findSamples: os.findSamples.handler(({ input }) => input.ids.map((id) => findSample(db, input.datasetId, id))),
    importRun: os.importRun.handler(({ input }) => start('Import a shared run', 'importRun', input)),
    delete: os.delete.handler(({ input }) => write(db, () => deleteDataset(db, { dataset: input.datasetId }))),
  }
}
