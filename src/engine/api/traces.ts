import { implement, type Router } from '@orpc/server'
import { tracesContract } from '../../contract/traces.ts'
import { sampleDetail } from '../browse/sample-detail.ts'
import { existingImagePath, keepDropped } from '../datasets/image-files.ts'
import { estimateAsks, groundImage } from '../runs/ground-image.ts'
import { imageHashOf } from '../store/imported-rows.ts'
import type { EngineContext } from './context.ts'
import { groundingsRouter } from './groundings.ts'

export function tracesRouter(context: EngineContext): Router<typeof tracesContract, object> {
  const os = implement(tracesContract)
  return os.router({
    get: os.get.handler(({ input }) => sampleDetail(context.judged, input.sampleId, input.runId)),
    ground: os.ground.handler(({ input: { image, ...task }, signal }) => {
      const path = existingImagePath(context.db, image)
      return groundImage(context, { ...task, path }, signal).ended
    }),
    estimate: os.estimate.handler(({ input: { image, asks, ...task } }) =>
      estimateAsks(context, { ...task, path: existingImagePath(context.db, image) }, asks),
    ),
    kept: groundingsRouter(context),
    drop: os.drop.handler(async ({ input }) => ({ id: await keepDropped(context, input.file) })),
    imageSize: os.imageSize.handler(async ({ input }) => {
      const { width, height, hash } = await context.images.inspect(existingImagePath(context.db, input.image))
      const known = typeof input.image === 'number' ? imageHashOf(context.db, input.image) : null
      return { width, height, isReplaced: known !== null && known !== hash }
    }),
  })
}
