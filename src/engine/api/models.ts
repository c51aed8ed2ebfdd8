import type { Router } from '@orpc/server'
import type { modelsContract } from '../../contract/models.ts'
import type { EngineContext } from '../context.ts'

export function modelsRouter(_context: EngineContext): Router<typeof modelsContract, object> {
  return {} as never
}
