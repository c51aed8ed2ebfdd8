import type { Router } from '@orpc/server'
import type { reviewContract } from '../../contract/review.ts'
import type { EngineContext } from '../context.ts'

export function reviewRouter(_context: EngineContext): Router<typeof reviewContract, object> {
  return {} as never
}
