import type { Router } from '@orpc/server'
import type { serversContract } from '../../contract/servers.ts'
import type { EngineContext } from '../context.ts'

export function serversRouter(_context: EngineContext): Router<typeof serversContract, object> {
  return {} as never
}
