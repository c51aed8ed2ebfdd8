import { implement, type Router } from '@orpc/server'
import { annotateContract } from '../../contract/annotate.ts'
import { existingImagePath } from '../datasets/image-files.ts'
import { listConflicts, settleConflict } from '../store/conflicts.ts'
import { listFolders, listImages } from '../store/folders.ts'
import { saveImageHash } from '../store/imported-rows.ts'
import { undoably } from '../store/label-states.ts'
import { addSample, adoptSize, changeLabel, removeSample, requireInsideImage, samplesOfImage } from '../store/labels.ts'
import { requireMaskFits } from '../store/made-masks.ts'
import { loadSample } from '../store/samples.ts'
import { write } from '../store/write.ts'
import type { EngineContext } from './context.ts'
import { followWithMask } from './masks.ts'
import { startWork } from './work.ts'

export function annotateRouter(context: EngineContext): Router<typeof annotateContract, object> {
  const { db } = context
  const os = implement(annotateContract)
  return os.router({
    conflicts: os.conflicts.handler(({ input }) => listConflicts(db, input.datasetId)),
    settle: os.settle.handler(({ input: { settlements } }) =>
      write(db, () =>
        undoably(
          db,
          settlements.map(({ sampleId }) => sampleId),
          () => {
            for (const settlement of settlements) settleConflict(db, settlement)
          },
        ),
      ),
    ),
    change: os.change.handler(async ({ input: { sampleId, change, wantsMask } }) => {
      const before = await write(db, () => {
        const { imageId } = loadSample(db, sampleId)
        requireInsideImage(db, imageId, [change.truth ?? [], change.also ?? []].flat())
        requireMaskFits(db, imageId, change.mask)
        return changeLabel(db, sampleId, change)
      })
      if (wantsMask) await followWithMask(context, sampleId, before)
      return before
    }),
    openFolder: os.openFolder.handler(
      ({ input }) => startWork(context, { kind: 'chore', title: 'Open a folder' }, 'openFolder', input).ended,
    ),
    folders: os.folders.handler(() => listFolders(db)),
    images: os.images.handler(({ input }) => listImages(db, input.datasetId)),
    samples: os.samples.handler(({ input }) => samplesOfImage(db, input.imageId)),
    add: os.add.handler(async ({ input: { imageId, wantsMask, ...label } }) => {
      const sampleId = await write(db, () => {
        requireInsideImage(db, imageId, label.truth)
        requireMaskFits(db, imageId, label.mask)
        return addSample(db, imageId, label)
      })
      if (wantsMask) await followWithMask(context, sampleId)
      return { sampleId }
    }),
    adoptSize: os.adoptSize.handler(async ({ input: { imageId } }) => {
      const size = await context.images.inspect(existingImagePath(db, imageId))
      await write(db, () => adoptSize(db, imageId, size))
    }),
    acceptFile: os.acceptFile.handler(async ({ input: { imageId } }) => {
      const { hash } = await context.images.inspect(existingImagePath(db, imageId))
      await write(db, () => saveImageHash(db, imageId, hash))
    }),
    remove: os.remove.handler(({ input }) => write(db, () => removeSample(db, input.sampleId))),
  })
}
