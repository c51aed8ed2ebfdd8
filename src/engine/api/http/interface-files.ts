import { readFile } from 'node:fs/promises'
import { type Context, Hono } from 'hono'
import { getMimeType } from 'hono/utils/mime'
import { installedPath } from '../../installation.ts'

async function builtFile(call: Context, name: string, cacheControl: string): Promise<Response> {
  const bytes = await readFile(installedPath('out', 'renderer', name)).catch(() => null)
  if (!bytes) return call.notFound()
  return call.body(bytes, 200, {
    'content-type': getMimeType(name) ?? 'application/octet-stream',
    'cache-control': cacheControl,
  })
}

/** The built interface. Every address that is not a file is one of its pages. */
export function interfaceFiles(): Hono {
  return new Hono()
    .get('/assets/:name{[\\w-][\\w.-]*}', (call) =>
      builtFile(call, `assets/${call.req.param('name')}`, 'private, max-age=31536000, immutable'),
    )
    .get('/:reserved{(?:assets|images)}/*', (call) => call.notFound())
    .get('*', (call) => builtFile(call, 'index.html', 'no-cache'))
}
