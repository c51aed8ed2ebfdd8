import type { MissedRequest, SweepRequest } from '../../contract/analysis.ts'
import type { ListRequest } from '../../contract/compare.ts'
import type { FindingsRequest } from '../../contract/findings.ts'
import type { OnProgress } from '../../contract/jobs.ts'
import type { Database } from '../store/database.ts'
import { serveWorkspace } from '../workers/serve-workspace.ts'
import { breakDown } from './breakdown.ts'
import { compareRuns } from './compare-runs.ts'
import { findingsOf } from './findings/findings.ts'
import { promptHistories } from './prompt-history.ts'
import { RecallSweeps } from './recall-sweeps.ts'
import { listSamples } from './sample-lists.ts'
import { scoreRun } from './score-run.ts'

function queriesOn(db: Database) {
  const sweeps = new RecallSweeps()
  // One transaction each, so that the figures of a live run agree with each other.
  const atOneMoment = db.transaction.bind(db) as <Query>(query: Query) => Query
  return {
    breakDown: (runId: number) => breakDown(db, runId),
    findings: (request: FindingsRequest) => findingsOf(db, request),
    listSamples: atOneMoment((request: ListRequest) => listSamples(db, request)),
    sweep: atOneMoment((request: SweepRequest, report: OnProgress) => sweeps.sweep(db, request, report)),
    missed: atOneMoment((request: MissedRequest, report: OnProgress) => sweeps.missed(db, request, report)),
    promptHistories: atOneMoment(() => promptHistories(db)),
    scoreRun: (runId: number) => scoreRun(db, runId),
    compareRuns: ({ runIds, filter }: Omit<ListRequest, 'list'>) => compareRuns(db, runIds, undefined, filter),
  }
}
export type Queries = ReturnType<typeof queriesOn>

serveWorkspace(queriesOn)
