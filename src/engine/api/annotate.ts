import { implement, type Router } from '@orpc/server'
import { annotateContract } from '../../contract/annotate.ts'
import { listFolders, listPictures } from '../annotate/folders.ts'
import { addSample, changeLabel, removeSample, samplesOfImage } from '../annotate/labels.ts'
import type { FolderOperations } from '../children/folders.ts'
import type { EngineContext } from '../context.ts'
import { Child } from '../process/child.ts'

export function annotateRouter({ db, workspace, keep }: EngineContext): Router<typeof annotateContract, object> {
  const os = implement(annotateContract)
  return os.router({
    change: os.change.handler(({ input }) => changeLabel(db, input.sampleId, input.change)),
    openFolder: os.openFolder.handler(({ input }) => {
      const child = keep(new Child<FolderOperations>('folders'))
      return child.call('openFolder', { ...input, workspace }).finally(() => child.stop())
    }),
    folders: os.folders.handler(() => listFolders(db)),
    pictures: os.pictures.handler(({ input }) => listPictures(db, input.datasetId)),
    samples: os.samples.handler(({ input }) => samplesOfImage(db, input.imageId)),
    add: os.add.handler(({ input: { imageId, ...label } }) => ({ sampleId: addSample(db, imageId, label) })),
    remove: os.remove.handler(({ input }) => removeSample(db, input.sampleId)),
  })
}
