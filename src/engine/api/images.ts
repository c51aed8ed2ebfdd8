import { Hono } from 'hono'
import { z } from 'zod'
import { imageIdSchema } from '../../contract/traces.ts'
import { InputError } from '../../core/errors.ts'
import { viewSchema } from '../../core/pipeline/ports.ts'
import { imagePath } from '../datasets/image-files.ts'
import type { EngineContext } from './context.ts'

const querySchema = z.object({
  size: z.coerce.number().int().min(16).max(8192).optional(),
  view: z.preprocess(readJson, viewSchema).default({ kind: 'whole' }),
})

function readJson(text: unknown): unknown {
  try {
    return JSON.parse(String(text))
  } catch {
    return text
  }
}

/** `GET /images/:id?size=N&view=JSON`. Images go by id, never by path. */
export function imageRoutes(context: EngineContext): Hono {
  return new Hono().get('/images/:id', async (call) => {
    const written = call.req.param('id')
    const id = imageIdSchema.safeParse(/^\d{1,15}$/.test(written) ? Number(written) : written)
    const path = id.success && imagePath(context.db, id.data)
    if (!path) return call.text('This image is missing.', 404)
    const query = querySchema.safeParse(call.req.query())
    if (!query.success) throw new InputError(z.prettifyError(query.error))
    const jpeg = await context.images.render(path, query.data.view, query.data.size)
    return call.body(jpeg as Uint8Array<ArrayBuffer>, 200, {
      'content-type': 'image/jpeg',
      'cache-control': 'private, max-age=60',
    })
  })
}
