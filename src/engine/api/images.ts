import { Hono } from 'hono'
import { z } from 'zod'
import { viewSchema } from '../../core/agent/ports.ts'
import { InputError } from '../../core/errors.ts'
import type { EngineContext } from '../context.ts'

const querySchema = z.object({ size: z.coerce.number().int().min(16).max(8192).optional(), view: viewSchema })

/** `GET /images/:id?size=N&view=JSON`. Pictures go by id, never by path. */
export function imageRoutes({ db, pictures }: EngineContext): Hono {
  return new Hono().get('/images/:id{\\d+}', async (call) => {
    const path = db
      .prepare<[string], string | null>('SELECT path FROM images WHERE id = ?')
      .pluck()
      .get(call.req.param('id'))
    if (!path) return call.text('This image is missing.', 404)
    const query = querySchema.safeParse({
      size: call.req.query('size'),
      view: JSON.parse(call.req.query('view') ?? '{"kind":"whole"}'),
    })
    if (!query.success) throw new InputError(z.prettifyError(query.error))
    const jpeg = await pictures.render(path, query.data.view, query.data.size)
    return call.body(jpeg as Uint8Array<ArrayBuffer>, 200, {
      'content-type': 'image/jpeg',
      'cache-control': 'private, max-age=60',
    })
  })
}
