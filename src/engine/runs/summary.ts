import type { Ancestor, RunSummary } from '../../contract/runs.ts'
import { billOf } from '../../core/cost/usage.ts'
import { failureOf } from '../../core/errors.ts'
import { labelsOf } from '../../core/pipeline/server-facts.ts'
import { differingKeys } from '../../core/runs/differences.ts'
import { addressesOf, retiredMethodOf } from '../../core/runs/record.ts'
import { warningsOf } from '../../core/runs/warnings.ts'
import type { LabelSet } from '../../core/scoring/labels.ts'
import type { Database } from '../store/database.ts'
import { probesOfDraw } from '../store/probes.ts'
import { reuseByRun, sourcesOf } from '../store/reply-sources.ts'
import { findRun, type Run } from '../store/runs.ts'
import { seriesOfRun } from '../store/series.ts'
import { serverFactsOf } from '../store/server-facts.ts'
import { spendingOf } from '../store/spending.ts'
import { trialFactsOf } from '../store/trials.ts'
import { underLabels } from '../store/under-labels.ts'
import { idleCapWarnings, pricedRecordOf } from './caps.ts'
import { samplesProgress } from './drive-run.ts'
import type { RunServices } from './runner.ts'

function lineageOf(db: Database, { parentId, record }: Run): Ancestor[] {
  if (parentId === null) return []
  const parent = findRun(db, parentId)
  return [...lineageOf(db, parent), { id: parent.id, name: parent.name, changed: differingKeys(parent.record, record) }]
}

function probedOf({ db, runner }: RunServices, { id }: Run): RunSummary['probed'] {
  const runs = probesOfDraw(db, id).flatMap(({ runId }) => (runId === null ? [] : findRun(db, runId)))
  if (runs.length === 0) return null
  const sum = (count: 'finished' | 'total'): number => runs.reduce((all, run) => all + run[count], 0)
  const isRunning = runs.some((run) => runner.isRunning(run.id))
  return { runs: runs.length, finished: sum('finished'), total: sum('total'), isRunning }
}

/** A run's state and progress. It reads a handful of rows, so it can be polled. */
export function summariseRun(services: RunServices & { labels: LabelSet }, run: Run): RunSummary {
  const { db, runner, labels } = services
  const { id, name, datasetId, parentId, total, finished, errors, elapsedMs, createdAt } = run
  const { scored, correct } = labels === 'source' ? run : findRun(underLabels(db, labels), id)
  const record = pricedRecordOf(db, run)
  const config = record?.config
  const isOpen = finished < total || run.pauseProblem?.code === 'misread'
  const status = runner.isRunning(id) ? 'running' : isOpen ? 'paused' : 'done'
  const inFlight = status === 'running' ? run.inFlight : 0
  const reused = reuseByRun(sourcesOf(db, id)).filter((source) => source.run !== name)
  const { spent, saved } = spendingOf(db, id)
  const unexplained = status === 'paused' ? failureOf('It stopped before it was done.') : null
  const pause = status === 'running' ? null : (runner.pauseOf(run) ?? unexplained)
  const progress = runner.jobOf(id)?.state().progress ?? samplesProgress(run)
  return {
    id,
    name,
    datasetId,
    parentId,
    lineage: lineageOf(db, run),
    trial: trialFactsOf(db, id),
    probe: run.probe,
    probed: probedOf(services, run),
    series: seriesOfRun(db, id),
    chosenBy: run.chosenBy,
    createdAt,
    total,
    finished,
    errors,
    scoredAgainst: labels,
    askedFrom: run.labels,
    scored,
    correct,
    elapsedMs,
    status,
    failed: status !== 'running' && errors > 0 && errors === finished,
    method: config?.method ?? null,
    retiredMethod: record && retiredMethodOf(record),
    oracle: config?.oracle ?? null,
    selector: record?.plan.roles.includes('selector') ? record.config.selector.model : null,
    isPausing: status === 'running' && run.pauseRequest > 0,
    pauseReason: pause?.message ?? null,
    pauseProblem: pause?.problem ?? null,
    accuracy: scored > 0 ? correct / scored : null,
    remainingMs: status === 'running' && finished > 0 ? (elapsedMs / finished) * (total - finished) : null,
    spent: billOf(spent, record),
    saved: billOf(saved, record),
    reused: record && addressesOf(record).length > 0 ? reused : null,
    inFlight,
    unanswered: run.unanswered + run.inFlight - inFlight,
    progress,
    labels: config ? labelsOf(serverFactsOf(db, id), config) : [],
    warnings: [...(record ? [...warningsOf(record), ...idleCapWarnings(spent, record)] : []), ...run.warnings],
  }
}
