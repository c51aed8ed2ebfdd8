// What it costs to be able to recover: the time of an edit, a snapshot's effect on the engine, and the disk space.
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { formatBytes } from '../src/core/format.ts'
import { openWorkspace } from '../src/engine/api/open-workspace.ts'
import { applyChange } from '../src/engine/review/apply-change.ts'
import { databaseFile, openDatabase } from '../src/engine/store/database.ts'
import { recoverWorkspace } from '../src/engine/store/recover.ts'
import { listSnapshots } from '../src/engine/store/snapshot-files.ts'
import { storageOf } from '../src/engine/store/snapshots.ts'
import { largeWorkspace } from './support/large-workspace.ts'

const samples = Number(process.env.BENCH_SAMPLES ?? 150_000)
const edit = (index) => ({ runId: 1, edits: [{ kind: 'tag', tagId: 4, sampleIds: [1 + ((index * 97) % samples)] }] })
const at = (times, share) => times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) * share)].toFixed(1)
const inWords = (times) => `${at(times, 0.5)} ms at the median, ${at(times, 0.95)} ms at the 95th percentile`

async function timed(work) {
  const started = performance.now()
  await work()
  return performance.now() - started
}

const workspace = mkdtempSync(join(tmpdir(), 'groundscope-bench-recovery-'))
try {
  cpSync(databaseFile(await largeWorkspace({ samples })), databaseFile(workspace))
  const [recorded, bare] = [openDatabase(workspace), openDatabase(workspace)]
  for (const name of bare.prepare('SELECT name FROM temp.sqlite_schema').pluck().all())
    bare.exec(`DROP TRIGGER "${name}"`)
  bare.exec('DETACH journal')
  const [withJournal, without] = [[], []]
  for (let index = 0; index < 600; index += 2) {
    withJournal.push(await timed(() => applyChange(recorded, edit(index))))
    without.push(await timed(() => applyChange(bare, edit(index + 1))))
  }
  for (const db of [recorded, bare]) db.close()
  console.log(`An edit with the journal: ${inWords(withJournal)}\nAn edit without it: ${inWords(without)}`)

  const context = openWorkspace({ workspace })
  await context.edits.call('apply', edit(0))
  const delay = monitorEventLoopDelay({ resolution: 1 })
  delay.enable()
  context.snapshots.watch()
  const meanwhile = []
  const snapshotMs = await timed(async () => {
    while (listSnapshots(workspace).length === 0) {
      meanwhile.push(await timed(() => context.edits.call('apply', edit(meanwhile.length))))
      await sleep(50)
    }
  })
  delay.disable()
  console.log(
    `A snapshot: ${(snapshotMs / 1000).toFixed(1)} s. The event loop's longest stall: ${(delay.max / 1e6).toFixed(0)} ms`,
  )
  console.log(`An edit meanwhile: ${inWords(meanwhile)}`)
  context.db.exec('UPDATE datasets SET imports = imports + 1')
  await context.edits.call('apply', edit(0))
  await context.close()
  const { databaseBytes, recoveryBytes, snapshots } = storageOf(workspace)
  console.log(
    `The database: ${formatBytes(databaseBytes)}. ${snapshots.length} snapshots and the journal: ${formatBytes(recoveryBytes)}`,
  )

  rmSync(databaseFile(workspace))
  console.log(`Recovery: ${((await timed(() => recoverWorkspace(workspace))) / 1000).toFixed(0)} s`)
} finally {
  rmSync(workspace, { recursive: true, force: true })
}
