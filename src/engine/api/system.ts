import type { Router } from '@orpc/server'
import type { systemContract } from '../../contract/system.ts'
import type { EngineContext } from '../context.ts'

export function systemRouter(_context: EngineContext): Router<typeof systemContract, object> {
  return {} as never
}
