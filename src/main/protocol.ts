import { protocol, type WebContents } from 'electron'
import { LRUCache } from 'lru-cache'
import { CHANNELS, REQUEST_NAME } from '../contract/native.ts'
import type { FetchHandler } from '../engine/api/http/serve-on-loopback.ts'

const SCHEME = 'groundscope'
export const ORIGIN = `${SCHEME}://app`

/** Before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, stream: true } },
  ])
}

/** Electron gives a request no abort signal. So the page names each one, and cancels it by that name or by going away. */
export function serveTo(page: WebContents, engine: FetchHandler): void {
  // Each request is held, as its signal follows the controller's only while it lives.
  const open = new Map<string, { controller: AbortController; request: Request }>()
  // A cancellation takes another road than its request, and may arrive first.
  const cancelled = new LRUCache<string, true>({ max: 1000 })

  page.ipc.on(CHANNELS.cancelRequest, (_event, name: string) => {
    cancelled.set(name, true)
    open.get(name)?.controller.abort()
  })
  const cancelAll = (): void => {
    for (const { controller } of open.values()) controller.abort()
  }
  page.on('did-navigate', cancelAll).on('render-process-gone', cancelAll)

  protocol.handle(SCHEME, async (received) => {
    const name = received.headers.get(REQUEST_NAME)
    if (!name) return engine(received)
    const controller = new AbortController()
    if (cancelled.has(name)) controller.abort()
    const request = new Request(received, { signal: controller.signal })
    open.set(name, { controller, request })
    try {
      return await engine(request)
    } finally {
      open.delete(name)
    }
  })
}
