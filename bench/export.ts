// Export time with and without people's work, in turns, since a shared machine's speed drifts.
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { writeExport } from '../src/engine/exports/write-export.ts'
import { applyChange } from '../src/engine/review/apply-change.ts'
import { openDatabase } from '../src/engine/store/database.ts'
import { largeWorkspace } from './support/large-workspace.ts'

const ROWS = Number(process.env.BENCH_SAMPLES ?? 150_000)
const ROUNDS = 3

const folder = mkdtempSync(join(tmpdir(), 'groundscope-bench-export-'))
try {
  const source = await largeWorkspace({ samples: ROWS, runs: 1, tracedRuns: 0 })
  const cases = [0, ROWS / 10].map((reviewed) => {
    const workspace = join(folder, String(reviewed))
    cpSync(source, workspace, { recursive: true })
    const db = openDatabase(workspace)
    db.exec('DELETE FROM taggings; DELETE FROM reviews')
    const sampleIds = Array.from({ length: reviewed }, (_, index) => 1 + index * 10)
    applyChange(db, { runId: 1, edits: [{ kind: 'tag', tagId: 1, sampleIds }] })
    db.close()
    return { reviewed, workspace }
  })
  for (const format of ['jsonl', 'csv', 'bundle']) {
    const seconds = cases.map(() => [])
    for (let round = 0; round < ROUNDS; round++) {
      for (const [place, { workspace }] of cases.entries()) {
        const db = openDatabase(workspace)
        const started = performance.now()
        await writeExport(db, { format, filter: { run: 1 }, path: join(folder, 'out'), forFile: true }, () => {})
        seconds[place].push((performance.now() - started) / 1000)
        db.close()
      }
    }
    const [none, some] = seconds.map((times) => times.sort((a, b) => a - b)[ROUNDS >> 1])
    console.log(
      `${format.padEnd(7)}${ROWS} rows: ${none.toFixed(1)} s with none reviewed, ${some.toFixed(1)} s with ${cases[1].reviewed}; ${(some / none).toFixed(2)} times`,
    )
  }
} finally {
  rmSync(folder, { recursive: true, force: true })
}
