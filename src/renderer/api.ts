import { createORPCClient } from '@orpc/client'
import { RPCLink } from '@orpc/client/fetch'
import type { ContractRouterClient } from '@orpc/contract'
import { createTanstackQueryUtils } from '@orpc/tanstack-query'
import { MutationCache, QueryClient } from '@tanstack/react-query'
import type { contract } from '../contract/index.ts'
import { LABELS_HEADER } from '../contract/labels-header.ts'
import { type NativeExtras, REQUEST_NAME } from '../contract/native.ts'
import { failureOf } from '../core/errors.ts'
import { labelsInUse } from './labels-in-use.ts'

declare global {
  interface Window {
    /** Only in the desktop app. */
    groundscope?: NativeExtras
  }
}

declare module '@tanstack/react-query' {
  interface Register {
    mutationMeta: {
      /** The caller shows the error itself, in place of the toast. */
      showsError?: boolean
      /** The mutation changes nothing stored, or its caller refreshes what it changes. */
      keepsQueries?: boolean
    }
  }
}

/** In the window an abort does not reach the engine by itself. */
function cancelByName(request: Request, native: NativeExtras): void {
  const name = crypto.randomUUID()
  request.headers.set(REQUEST_NAME, name)
  request.signal.addEventListener('abort', () => native.cancelRequest(name))
}

async function reachEngine(request: Request): Promise<Response> {
  if (window.groundscope) cancelByName(request, window.groundscope)
  const response = await fetch(request).catch((error: unknown) => {
    if (request.signal.aborted) throw error
    throw new Error('Groundscope is not answering. Check that it still runs, then try again.')
  })
  if (response.status === 401) throw new Error(await response.text())
  return response
}

/** Direct calls: `await api.runs.list()`. */
export const api: ContractRouterClient<typeof contract> = createORPCClient(
  new RPCLink({
    url: `${location.origin}/rpc`,
    fetch: reachEngine,
    headers: () => ({ [LABELS_HEADER]: labelsInUse() }),
  }),
)

/** Options for react-query: `useQuery(orpc.runs.list.queryOptions())`. */
export const orpc = createTanstackQueryUtils(api)

export function imageUrl(imageId: number, size?: number): string {
  return `/images/${imageId}${size ? `?size=${size}` : ''}`
}

/** Every mutation refreshes the queries on screen, and shows its failure, unless its `meta` says otherwise. */
export function createQueryClient(showError: (error: Error) => void, onStart: () => void): QueryClient {
  const client: QueryClient = new QueryClient({
    // The engine is on this machine: a failure is no passing fault of a network, and being offline does not matter.
    defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
    mutationCache: new MutationCache({
      onMutate: onStart,
      onError: (error, _input, _result, { meta }) =>
        void (meta?.showsError || failureOf(error).problem.code === 'stopped' || showError(error)),
      onSuccess: (_data, _input, _result, { meta }) => void (meta?.keepsQueries || client.invalidateQueries()),
    }),
  })
  return client
}
