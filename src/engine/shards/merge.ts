import { existsSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import type { Call } from '../../core/agent/trace.ts'
import { sumTallies, type Tally } from '../../core/analysis/usage.ts'
import { InputError } from '../../core/errors.ts'
import { differingKeys } from '../../core/methods/config-differences.ts'
import { isRunning } from '../runs/run-lock.ts'
import { type Database, databaseFile, openDatabase } from '../store/database.ts'
import { loadResult, type Result, saveResult } from '../store/results.ts'
import { addSpending, findRun, insertRun, listRuns, type Run, spendingOf } from '../store/runs.ts'
import { findDataset } from '../store/samples.ts'
import { matchDataset } from './copy-dataset.ts'
import { shardOf, wholeOf } from './shard.ts'

export interface MergedRun {
  name: string
  total: number
  finished: number
  errors: number
  /** The ids of samples that no merged shard has finished. */
  missing: string[]
}

interface Part {
  db: Database
  run: Run
  /** Where it comes from, for messages. */
  label: string
}

/** Joins the other workspaces' runs into this one by name, all or nothing. They are left as they are. */
export function mergeWorkspaces(db: Database, workspace: string, sources: string[]): MergedRun[] {
  const merge = (): MergedRun[] => {
    const runIds = new Set<number>()
    for (const path of sources) {
      if (!existsSync(databaseFile(path))) throw new InputError(`${path} is not a Groundscope workspace.`)
      const source = openDatabase(path)
      try {
        // One snapshot, in case the shard is still running.
        source.exec('BEGIN')
        for (const run of listRuns(source).reverse())
          runIds.add(mergeRun(db, workspace, { db: source, run, label: path }))
        const addCall = db.prepare('INSERT OR IGNORE INTO calls VALUES (?, ?)')
        for (const call of source.prepare('SELECT key, reply FROM calls').raw().iterate()) addCall.run(call)
      } finally {
        source.close()
      }
    }
    if (runIds.size === 0) throw new InputError('These workspaces hold no runs.')
    return [...runIds].map((runId) => conclude(db, runId))
  }
  return db.transaction(merge).immediate()
}

function mergeRun(db: Database, workspace: string, part: Part): number {
  const { run, label } = part
  const refuse = (fault: string): never => {
    throw new InputError(`Nothing was merged: the run "${run.name}" in ${label} ${fault}.`)
  }
  const dataset = findDataset(part.db, run.datasetId)
  if (dataset.fingerprint !== run.datasetFingerprint) refuse('was made before its dataset changed')
  const whole = wholeOf(part.db, run.id)
  const joined = listRuns(db).find(({ name }) => name === run.name)
  if (joined) {
    const differing = differingKeys(joined.settings, run.settings)
    if (differing.length > 0) refuse(`has another config than the rest (${differing.join(', ')})`)
    if (joined.datasetFingerprint !== run.datasetFingerprint) refuse('was made on other data than the rest')
    if (!isDeepStrictEqual(wholeOf(db, joined.id), whole)) refuse('was made on another choice of samples than the rest')
    if (shardOf(db, joined.id)) refuse('cannot join a shard. Merge into a workspace of its own')
    if (isRunning(workspace, joined.id)) refuse('cannot join a run that is running here')
  }
  const datasetId = joined?.datasetId ?? matchDataset(db, part.db, dataset)
  const ids = new Map(
    db
      .prepare<[number], [string, number]>('SELECT source_id, id FROM samples WHERE dataset_id = ?')
      .raw()
      .all(datasetId),
  )
  const runId =
    joined?.id ??
    insertRun(db, {
      name: run.name,
      datasetId,
      settings: run.settings,
      sampleIds: whole.map((id) => ids.get(id) as number),
    })

  const isOpen = db.prepare(
    "SELECT 1 FROM results WHERE run_id = ? AND sample_id = ? AND outcome IN ('pending', 'error')",
  )
  const finished = part.db.prepare<[number], [number, string]>(
    "SELECT sample_id, source_id FROM results JOIN samples ON samples.id = sample_id WHERE run_id = ? AND outcome <> 'pending'",
  )
  for (const [theirs, sourceId] of finished.raw().all(run.id)) {
    const ours = ids.get(sourceId) as number
    if (isOpen.get(runId, ours)) saveResult(db, runId, ours, loadResult(part.db, run.id, theirs) as Result)
  }
  addTotals(db, runId, part)
  return runId
}

type Totals = ReturnType<typeof spendingOf> & { elapsedMs: number }

function addTotals(db: Database, runId: number, { db: source, run }: Part): void {
  const part = `${shardOf(source, run.id)?.index ?? 0} ${run.createdAt}`
  const stored = db
    .prepare<[number, string], string>('SELECT totals FROM merged_parts WHERE run_id = ? AND part = ?')
    .pluck()
    .get(runId, part)
  const before: Totals = stored ? JSON.parse(stored) : { spent: {}, saved: {}, elapsedMs: 0 }
  const now: Totals = { ...spendingOf(source, run.id), elapsedMs: run.elapsedMs }
  for (const kind of ['spent', 'saved'] as const) {
    for (const [role, tally] of Object.entries(now[kind]) as [Call['role'], Tally][]) {
      const known = sumTallies([before[kind][role]])
      addSpending(db, runId, role, kind === 'saved', {
        calls: tally.calls - known.calls,
        promptTokens: tally.promptTokens - known.promptTokens,
        completionTokens: tally.completionTokens - known.completionTokens,
      })
    }
  }
  const warnings = JSON.stringify([...new Set([...findRun(db, runId).warnings, ...run.warnings])])
  db.prepare('UPDATE runs SET elapsed_ms = elapsed_ms + ?, warnings = ? WHERE id = ?').run(
    now.elapsedMs - before.elapsedMs,
    warnings,
    runId,
  )
  db.prepare('INSERT OR REPLACE INTO merged_parts VALUES (?, ?, ?)').run(runId, part, JSON.stringify(now))
}

function conclude(db: Database, runId: number): MergedRun {
  const missing = db
    .prepare<[number], string>(
      "SELECT source_id FROM results JOIN samples ON samples.id = sample_id WHERE run_id = ? AND outcome = 'pending' ORDER BY sample_id",
    )
    .pluck()
    .all(runId)
  const reason =
    missing.length > 0 ? 'Some samples are in no merged shard. Merge the rest, or resume the run here.' : null
  db.prepare('UPDATE runs SET pause_reason = ? WHERE id = ?').run(reason, runId)
  const { name, total, finished, errors } = findRun(db, runId)
  return { name, total, finished, errors, missing }
}
