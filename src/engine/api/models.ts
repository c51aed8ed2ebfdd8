import { implement, type Router } from '@orpc/server'
import { modelsContract } from '../../contract/models.ts'
import { InputError } from '../../core/errors.ts'
import type { EngineContext } from '../context.ts'
import { Downloads } from '../setup/downloads.ts'
import { bytesToDownload, chooseModelsFolder, listModels, modelsFolder } from '../setup/embedded-models.ts'
import { CUDA_DOWNLOAD, cudaStatus, installCuda } from '../setup/install-cuda.ts'
import { entryOf } from '../weights/catalogue.ts'

export function modelsRouter(context: EngineContext): Router<typeof modelsContract, object> {
  const downloads = context.keep(new Downloads())
  const os = implement(modelsContract)
  return {
    list: os.list.handler(() => listModels(context).map((model) => ({ ...model, ...downloads.stateOf(model.id) }))),
    download: os.download.handler(({ input }) =>
      downloads.start(entryOf(input.id).id, (signal) => context.weights.ensure(input.id, undefined, signal)),
    ),
    cancel: os.cancel.handler(({ input }) => downloads.cancel(input.id)),
    cuda: os.cuda.handler(() => ({ ...cudaStatus(context), ...downloads.stateOf(CUDA_DOWNLOAD) })),
    installCuda: os.installCuda.handler(() =>
      downloads.start(CUDA_DOWNLOAD, (signal) => installCuda(context, () => {}, signal)),
    ),
    toDownload: os.toDownload.handler(({ input }) => bytesToDownload(context, input.settings)),
    folder: os.folder.handler(() => modelsFolder(context)),
    chooseFolder: os.chooseFolder.handler(({ input }) => {
      if (downloads.isBusy) throw new InputError('Wait for the download to end, or cancel it, first.')
      chooseModelsFolder(context, input.path)
    }),
  }
}
