import type { Router } from '@orpc/server'
import type { exportsContract } from '../../contract/exports.ts'
import type { EngineContext } from '../context.ts'

export function exportsRouter(_context: EngineContext): Router<typeof exportsContract, object> {
  return {} as never
}
