import type { Router } from '@orpc/server'
import type { analysisContract } from '../../contract/analysis.ts'
import type { EngineContext } from '../context.ts'

export function analysisRouter(_context: EngineContext): Router<typeof analysisContract, object> {
  return {} as never
}
