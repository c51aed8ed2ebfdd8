import type { Router } from '@orpc/server'
import type { annotateContract } from '../../contract/annotate.ts'
import type { EngineContext } from '../context.ts'

export function annotateRouter(_context: EngineContext): Router<typeof annotateContract, object> {
  return {} as never
}
