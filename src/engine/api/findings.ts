import { implement, type Router } from '@orpc/server'
import { findingsContract } from '../../contract/findings.ts'
import type { Queries } from '../analysis/queries.worker.ts'
import type { EngineContext } from './context.ts'

export function findingsRouter(context: EngineContext): Router<typeof findingsContract, object> {
  const os = implement(findingsContract)
  // A worker of its own, so that no report waits for a search.
  const searcher = context.worker<Queries>('queries')
  return { search: os.search.handler(({ input }) => searcher.call('findings', input)) }
}
