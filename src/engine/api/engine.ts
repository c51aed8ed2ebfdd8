import { OpenAPIHandler } from '@orpc/openapi/fetch'
import { ORPCError, onError } from '@orpc/server'
import { RPCHandler } from '@orpc/server/fetch'
import { Hono } from 'hono'
import { failureOf, InputError, messageOf } from '../../core/errors.ts'
import { hasSavedColumns } from '../store/saved-columns.ts'
import type { EngineContext } from './context.ts'
import { interfaceFiles } from './http/interface-files.ts'
import { securityHeaders } from './http/security-headers.ts'
import type { FetchHandler } from './http/serve-on-loopback.ts'
import { imageRoutes } from './images.ts'
import { createRouter } from './router.ts'

/** The interface shows these messages, so they pass through in place of oRPC's "Internal server error". */
function explain(error: unknown): never {
  if (error instanceof ORPCError) {
    const issues = (error.data as { issues?: { path?: unknown[]; message: string }[] } | undefined)?.issues
    if (issues)
      error.message = issues
        .map(({ path = [], message }) => [path.join('.'), message].filter(Boolean).join(': '))
        .join('; ')
    throw error
  }
  const { message, problem } = failureOf(error)
  throw new ORPCError(error instanceof InputError ? 'BAD_REQUEST' : 'INTERNAL_SERVER_ERROR', {
    message,
    data: { problem },
  })
}

/** The API, the images and the built interface, for Electron's protocol and for `serve` alike. */
export function createEngine(context: EngineContext): FetchHandler {
  // In a large workspace, loading the columns is wait enough.
  if (hasSavedColumns(context.db)) context.filters.start()
  context.snapshots.watch()
  const router = createRouter(context)
  const rpc = new RPCHandler(router, { clientInterceptors: [onError(explain)] })
  const plain = new OpenAPIHandler(router, { clientInterceptors: [onError(explain)] })
  return new Hono()
    .use(securityHeaders())
    .all('/rpc/*', async (call) => (await rpc.handle(call.req.raw, { prefix: '/rpc' })).response ?? call.notFound())
    .get('/api/openapi.json', async (call) => call.json(await (await import('./http/open-api.ts')).openApiDocument()))
    .all('/api/*', async (call) => (await plain.handle(call.req.raw, { prefix: '/api' })).response ?? call.notFound())
    .route('/', imageRoutes(context))
    .route('/', interfaceFiles())
    .onError((error, call) => call.text(messageOf(error), error instanceof InputError ? 400 : 500)).fetch
}
