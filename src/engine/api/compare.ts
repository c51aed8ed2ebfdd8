import type { Router } from '@orpc/server'
import type { compareContract } from '../../contract/compare.ts'
import type { EngineContext } from '../context.ts'

export function compareRouter(_context: EngineContext): Router<typeof compareContract, object> {
  return {} as never
}
