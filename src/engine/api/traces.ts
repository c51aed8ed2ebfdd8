import { implement, type Router } from '@orpc/server'
import { tracesContract } from '../../contract/traces.ts'
import { sampleDetail } from '../browse/sample-detail.ts'
import { existingPicturePath, keepDropped } from '../datasets/picture-files.ts'
import { groundPicture } from '../runs/ground-picture.ts'
import { imageHashOf } from '../store/imported-rows.ts'
import type { EngineContext } from './context.ts'
import { groundingsRouter } from './groundings.ts'

export function tracesRouter(context: EngineContext): Router<typeof tracesContract, object> {
  const os = implement(tracesContract)
  return os.router({
    get: os.get.handler(({ input }) => sampleDetail(context.db, input.sampleId, input.runId)),
    ground: os.ground.handler(({ input: { picture, ...task }, signal }) => {
      const path = existingPicturePath(context.db, picture)
      return groundPicture(context, { ...task, path }, signal).ended
    }),
    kept: groundingsRouter(context),
    drop: os.drop.handler(async ({ input }) => ({ id: await keepDropped(context, input.file) })),
    pictureSize: os.pictureSize.handler(async ({ input }) => {
      const { width, height, hash } = await context.pictures.inspect(existingPicturePath(context.db, input.picture))
      const known = typeof input.picture === 'number' ? imageHashOf(context.db, input.picture) : null
      return { width, height, isReplaced: known !== null && known !== hash }
    }),
  })
}
