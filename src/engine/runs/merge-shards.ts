import { isDeepStrictEqual } from 'node:util'
import { sumTallies } from '../../core/cost/usage.ts'
import { failureOf, InputError } from '../../core/errors.ts'
import type { Call } from '../../core/pipeline/trace.ts'
import { differingKeys } from '../../core/runs/differences.ts'
import { matchDataset } from '../store/copy-dataset.ts'
import type { Database } from '../store/database.ts'
import { findDataset } from '../store/datasets.ts'
import { addSources, repliesOpenTo } from '../store/reply-sources.ts'
import { loadResult, type Result, saveResult } from '../store/results.ts'
import { sampleIdsOf, sourceIdsOf } from '../store/run-samples.ts'
import { addElapsed, addWarnings, findRun, insertRun, listRuns, type Run, setPause } from '../store/runs.ts'
import { idsBySourceId } from '../store/samples.ts'
import { shardOf, swapPartTotals, wholeOf } from '../store/shards.ts'
import { addCallsOut, addSpending, spendingOf } from '../store/spending.ts'
import { isRunning } from './run-lock.ts'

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

/** Joins another workspace's run into the one of its name here, and returns that one's id. Call it inside a transaction. */
export function mergeRun(db: Database, workspace: string, part: Part): number {
  const { run, label } = part
  const refuse = (fault: string): never => {
    throw new InputError(`Nothing was merged: the run "${run.name}" in ${label} ${fault}.`)
  }
  const dataset = findDataset(part.db, run.datasetId)
  if (dataset.fingerprint !== run.datasetFingerprint) refuse('was made before its dataset changed')
  const whole = wholeOf(part.db, run.id)
  const joined = listRuns(db).find(({ name }) => name === run.name)
  if (joined) {
    const differing = differingKeys(joined.record, run.record)
    if (differing.length > 0) refuse(`has another config than the rest (${differing.join(', ')})`)
    if (joined.labels !== run.labels) refuse('was made under other labels than the rest')
    if (joined.datasetFingerprint !== run.datasetFingerprint) refuse('was made on other data than the rest')
    if (!isDeepStrictEqual(wholeOf(db, joined.id), whole)) refuse('was made on another choice of samples than the rest')
    if (shardOf(db, joined.id)) refuse('cannot join a shard. Merge into a workspace of its own')
    if (isRunning(workspace, joined.id)) refuse('cannot join a run that is running here')
  }
  const datasetId = joined?.datasetId ?? matchDataset(db, part.db, dataset)
  const ids = idsBySourceId(db, datasetId)
  const runId =
    joined?.id ??
    insertRun(db, {
      name: run.name,
      datasetId,
      record: run.record,
      settings: run.settings,
      rule: run.rule,
      labels: run.labels,
      chosenBy: run.chosenBy,
      sampleIds: whole.map((id) => ids.get(id) as number),
    })

  const open = new Set(sampleIdsOf(db, runId, 'open'))
  for (const { id: theirs, sourceId } of sourceIdsOf(part.db, run.id, 'finished')) {
    const ours = ids.get(sourceId) as number
    if (open.has(ours)) saveResult(db, runId, ours, loadResult(part.db, run.id, theirs) as Result)
  }
  addSources(db, runId, repliesOpenTo(part.db, run))
  addTotals(db, runId, part)
  return runId
}

function addTotals(db: Database, runId: number, { db: source, run }: Part): void {
  const part = `${shardOf(source, run.id)?.index ?? 0} ${run.createdAt}`
  const now = { ...spendingOf(source, run.id), elapsedMs: run.elapsedMs, unanswered: run.unanswered + run.inFlight }
  const before = swapPartTotals(db, runId, part, now)
  for (const kind of ['spent', 'saved'] as const) {
    for (const role of Object.keys(now[kind]) as Call['role'][]) {
      const [known, tally] = [sumTallies([before[kind][role]]), sumTallies([now[kind][role]])]
      addSpending(db, runId, role, kind === 'saved', {
        calls: tally.calls - known.calls,
        promptTokens: tally.promptTokens - known.promptTokens,
        completionTokens: tally.completionTokens - known.completionTokens,
      })
    }
  }
  addCallsOut(db, runId, 0, now.unanswered - (before.unanswered ?? 0))
  addWarnings(db, runId, run.warnings)
  addElapsed(db, runId, now.elapsedMs - before.elapsedMs)
}

export function conclude(db: Database, runId: number): MergedRun {
  const missing = sourceIdsOf(db, runId, 'pending').map(({ sourceId }) => sourceId)
  const gap = new Error('Some samples are in no merged shard. Merge the rest, or resume the run here.')
  setPause(db, runId, missing.length > 0 ? failureOf(gap) : null)
  const { name, total, finished, errors } = findRun(db, runId)
  return { name, total, finished, errors, missing }
}
