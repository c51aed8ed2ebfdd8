import { implement, type Router } from '@orpc/server'
import { modelsContract } from '../../contract/models.ts'
import { InputError } from '../../core/errors.ts'
import type { EngineContext } from '../context.ts'
import { Downloads } from '../setup/downloads.ts'
import { bytesToDownload, chooseModelsFolder, listModels, modelsFolder } from '../setup/embedded-models.ts'

export function modelsRouter(context: EngineContext): Router<typeof modelsContract, object> {
  const downloads = context.keep(new Downloads(context.weights))
  const os = implement(modelsContract)
  return {
    list: os.list.handler(() => listModels(context).map((model) => ({ ...model, ...downloads.stateOf(model.id) }))),
    download: os.download.handler(({ input }) => downloads.start(input.id)),
    cancel: os.cancel.handler(({ input }) => downloads.cancel(input.id)),
    toDownload: os.toDownload.handler(({ input }) => bytesToDownload(context, input.settings)),
    folder: os.folder.handler(() => modelsFolder(context)),
    chooseFolder: os.chooseFolder.handler(({ input }) => {
      if (downloads.isBusy) throw new InputError('Wait for the download to end, or cancel it, first.')
      chooseModelsFolder(context, input.path)
    }),
  }
}
