import { implement, type Router } from '@orpc/server'
import type { DownloadState } from '../../contract/models.ts'
import { modelsContract } from '../../contract/models.ts'
import { InputError } from '../../core/errors.ts'
import { CUDA_DOWNLOAD, cudaStatus } from '../models/weights/cuda.ts'
import { bytesToDownload, chooseModelsFolder, listModels, modelsFolder } from '../runs/embedded-models.ts'
import type { EngineContext } from './context.ts'
import { downloadCuda, downloadWeights } from './work.ts'

export function modelsRouter(context: EngineContext): Router<typeof modelsContract, object> {
  const { jobs, weights } = context
  const os = implement(modelsContract)
  const stateOf = (id: string): DownloadState => {
    const job = jobs.find('download', id)?.state()
    return { downloading: job?.status === 'running', error: job?.error ?? null }
  }
  return {
    list: os.list.handler(() => listModels(context).map((model) => ({ ...model, ...stateOf(model.id) }))),
    download: os.download.handler(({ input }) => void downloadWeights(context, input.id)),
    cuda: os.cuda.handler(() => ({ ...cudaStatus(weights.folder), ...stateOf(CUDA_DOWNLOAD) })),
    installCuda: os.installCuda.handler(() => void downloadCuda(context)),
    toDownload: os.toDownload.handler(({ input }) => bytesToDownload(context, input.settings)),
    folder: os.folder.handler(() => modelsFolder(context)),
    chooseFolder: os.chooseFolder.handler(({ input }) => {
      if (jobs.list('download').some(({ status }) => status === 'running'))
        throw new InputError('Wait for the download to end, or cancel it, first.')
      return chooseModelsFolder(context, input.path)
    }),
  }
}
