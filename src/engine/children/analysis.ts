import type { MissedRequest, SweepRequest } from '../../contract/analysis.ts'
import { breakDown } from '../analysis/breakdown.ts'
import { compareRuns } from '../analysis/compare-runs.ts'
import { RecallSweeps } from '../analysis/recall-sweeps.ts'
import { listSamples } from '../analysis/sample-lists.ts'
import { scoreRun } from '../analysis/score-run.ts'
import { serveParent } from '../process/serve-parent.ts'
import { type Database, openDatabase } from '../store/database.ts'

function reading<Input, Output>(
  query: (db: Database, input: Input) => Output,
): (input: Input & { workspace: string }) => Output {
  return (input) => {
    const db = openDatabase(input.workspace)
    try {
      return db.transaction(() => query(db, input))()
    } finally {
      db.close()
    }
  }
}

const sweeps = new RecallSweeps()

const operations = {
  breakDown: reading((db, { runId }: { runId: number }) => breakDown(db, runId)),
  listSamples: reading(listSamples),
  sweep: reading((db, request: SweepRequest) => sweeps.sweep(db, request)),
  missed: reading((db, request: MissedRequest) => sweeps.missed(db, request)),
  scoreRun: reading((db, { runId }: { runId: number }) => scoreRun(db, runId)),
  compareRuns: reading((db, { runIds }: { runIds: number[] }) => compareRuns(db, runIds)),
}
export type AnalysisOperations = typeof operations

serveParent(operations)
