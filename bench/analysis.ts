// Reports, comparisons and recall sweeps on generated workspaces. The app runs the same functions in a child.

import { loadavg } from 'node:os'
import { breakDown } from '../src/engine/analysis/breakdown.ts'
import { compareRuns } from '../src/engine/analysis/compare-runs.ts'
import { RecallSweeps } from '../src/engine/analysis/recall-sweeps.ts'
import { scoreRun } from '../src/engine/analysis/score-run.ts'
import { rankLabels } from '../src/engine/review/audit/suspects.ts'
import { openDatabase } from '../src/engine/store/database.ts'
import { largeWorkspace } from './support/large-workspace.ts'

const runIds = [1, 2, 3, 4, 5, 6]
const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [15_000, 150_000]

/** CPU time stands beside the clock's, which on a busy machine measures the other programs. */
function measure(label, work, rounds = 5) {
  const times = Array.from({ length: rounds }, (_, round) => {
    const [clock, cpu] = [performance.now(), process.cpuUsage()]
    work(round)
    const { user, system } = process.cpuUsage(cpu)
    return [performance.now() - clock, (user + system) / 1000]
  })
  const [clock, cpu] = [0, 1].map((kind) => times.map((time) => time[kind]).sort((a, b) => a - b)[rounds >> 1])
  console.log(
    `${label.padEnd(24)} ${clock.toFixed(0).padStart(6)} ms by the clock, ${cpu.toFixed(0).padStart(5)} ms of CPU`,
  )
}

for (const samples of SIZES) {
  const db = openDatabase(await largeWorkspace({ samples }))
  const sweeps = new RecallSweeps()
  console.log(`\n${samples} samples, 6 runs, load ${loadavg()[0].toFixed(1)}; medians of five`)
  measure('report', () => scoreRun(db, 1))
  measure('compare 2 runs', () => compareRuns(db, [1, 2]))
  measure('compare 6 runs', () => compareRuns(db, runIds))
  measure('rank the labels', () => rankLabels(db, runIds))
  db.exec('DELETE FROM saved_columns')
  measure('breakdown, no columns', () => breakDown(db, 1), 1)
  measure('breakdown', () => breakDown(db, 1))
  measure('first sweep (once)', () => sweeps.sweep(db, { runId: 1 }, () => {}), 1)
  measure('a slider', (round) => sweeps.sweep(db, { runId: 1, nmsOverlap: 0.6 + round / 10 }, () => {}))
  db.close()
}
