import { implement, type Router } from '@orpc/server'
import { jobsContract } from '../../contract/jobs.ts'
import type { EngineContext } from './context.ts'

export function jobsRouter({ jobs }: EngineContext): Router<typeof jobsContract, object> {
  const os = implement(jobsContract)
  return {
    list: os.list.handler(() => jobs.list()),
    cancel: os.cancel.handler(({ input }) => jobs.cancel(input.jobId)),
  }
}
