import { implement, type Router } from '@orpc/server'
import { tracesContract } from '../../contract/traces.ts'
import { parseSettings } from '../../core/agent/settings.ts'
import { Waits } from '../chat/waits.ts'
import type { EngineContext } from '../context.ts'
import { groundPicture } from '../runs/ground-picture.ts'
import { existingPicturePath, keepDropped } from '../traces/picture-files.ts'
import { sampleDetail } from '../traces/sample-detail.ts'
import type { DownloadProgress } from '../weights/weights.ts'

export function tracesRouter(context: EngineContext): Router<typeof tracesContract, object> {
  const os = implement(tracesContract)
  const waits = new Waits()
  let download: DownloadProgress | null = null
  const onDownload = (progress: DownloadProgress): void => {
    download = progress.received < progress.total ? progress : null
  }
  return os.router({
    get: os.get.handler(({ input }) => sampleDetail(context, input.sampleId, input.runId)),
    ground: os.ground.handler(({ input: { picture, settings, ...task }, signal }) => {
      const path = existingPicturePath(context, picture)
      return groundPicture(context, {
        ...task,
        path,
        settings: parseSettings(settings),
        signal,
        waits,
        onDownload,
      }).finally(() => {
        download = null
      })
    }),
    download: os.download.handler(() => download),
    wait: os.wait.handler(() => waits.longest),
    drop: os.drop.handler(async ({ input }) => ({ id: await keepDropped(context, input.file) })),
    pictureSize: os.pictureSize.handler(async ({ input }) => {
      const { width, height } = await context.pictures.inspect(existingPicturePath(context, input.picture))
      return { width, height }
    }),
  })
}
