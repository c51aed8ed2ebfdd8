import type { Router } from '@orpc/server'
import type { datasetsContract } from '../../contract/datasets.ts'
import type { EngineContext } from '../context.ts'

export function datasetsRouter(_context: EngineContext): Router<typeof datasetsContract, object> {
  return {} as never
}
