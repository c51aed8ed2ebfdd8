import type { Router } from '@orpc/server'
import type { browseContract } from '../../contract/browse.ts'
import type { EngineContext } from '../context.ts'

export function browseRouter(_context: EngineContext): Router<typeof browseContract, object> {
  return {} as never
}
