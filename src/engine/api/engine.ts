import { OpenAPIHandler } from '@orpc/openapi/fetch'
import { ORPCError, onError } from '@orpc/server'
import { RPCHandler } from '@orpc/server/fetch'
import { type Context, Hono } from 'hono'
import { LABELS_HEADER } from '../../contract/labels-header.ts'
import { failureOf, InputError, messageOf } from '../../core/errors.ts'
import { LABEL_SETS, type LabelSet } from '../../core/scoring/labels.ts'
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

type Handlers = { '/rpc': RPCHandler<object>; '/api': OpenAPIHandler<object> }

function handlersOf(context: EngineContext): Handlers {
  const router = createRouter(context)
  return {
    '/rpc': new RPCHandler(router, { clientInterceptors: [onError(explain)] }),
    '/api': new OpenAPIHandler(router, { clientInterceptors: [onError(explain)] }),
  }
}

/** The API, the images and the built interface, for Electron's protocol and for `serve` alike. */
export function createEngine(context: EngineContext): FetchHandler {
  // In a large workspace, loading the columns is wait enough.
  if (hasSavedColumns(context.db)) context.filters.start()
  context.snapshots.watch()
  const handlers: Partial<Record<LabelSet, Handlers>> = {}
  function handlersFor({ headers }: Request): Handlers {
    const labels = LABEL_SETS.find((set) => set === (headers.get(LABELS_HEADER) ?? 'source'))
    if (!labels) throw new InputError(`The header ${LABELS_HEADER} takes ${LABEL_SETS.join(' or ')}.`)
    handlers[labels] ??= handlersOf(context.under(labels))
    return handlers[labels]
  }
  const handle = (prefix: keyof Handlers) => async (call: Context) =>
    (await handlersFor(call.req.raw)[prefix].handle(call.req.raw, { prefix })).response ?? call.notFound()
  return new Hono()
    .use(securityHeaders())
    .all('/rpc/*', handle('/rpc'))
    .get('/api/openapi.json', async (call) => call.json(await (await import('./http/open-api.ts')).openApiDocument()))
    .all('/api/*', handle('/api'))
    .route('/', imageRoutes(context))
    .route('/', interfaceFiles())
    .onError((error, call) => call.text(messageOf(error), error instanceof InputError ? 400 : 500)).fetch
}
