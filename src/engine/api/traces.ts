import type { Router } from '@orpc/server'
import type { tracesContract } from '../../contract/traces.ts'
import type { EngineContext } from '../context.ts'

export function tracesRouter(_context: EngineContext): Router<typeof tracesContract, object> {
  return {} as never
}
