import { compareRuns } from '../analysis/compare-runs.ts'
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

const operations = {
  scoreRun: reading((db, { runId }: { runId: number }) => scoreRun(db, runId)),
  compareRuns: reading((db, { runIds }: { runIds: number[] }) => compareRuns(db, runIds)),
}
export type AnalysisOperations = typeof operations

serveParent(operations)
