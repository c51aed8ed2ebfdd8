import type { RunSummary } from '../../contract/runs.ts'
import { billOf } from '../../core/analysis/usage.ts'
import { methodNamed } from '../../core/methods/index.ts'
import { resolveConfig } from '../../core/methods/resolve-config.ts'
import { warningsOf } from '../../core/methods/warnings.ts'
import type { EngineContext } from '../context.ts'
import { type Run, spendingOf } from '../store/runs.ts'

/** A run's state and progress. It reads a handful of rows, so it can be polled. */
export function summariseRun({ db, runner }: EngineContext, run: Run): RunSummary {
  const { id, name, datasetId, parentId, settings, total, finished, errors, scored, correct, elapsedMs, createdAt } =
    run
  const config = settings && resolveConfig(settings)
  const status = runner.isRunning(id) ? 'running' : finished < total ? 'paused' : 'done'
  const { spent, saved } = spendingOf(db, id)
  return {
    ...{ id, name, datasetId, parentId, createdAt, total, finished, errors, scored, correct, elapsedMs, status },
    method: config?.method ?? null,
    oracle: config?.oracle ?? null,
    selector: config && methodNamed(config.method).stages.includes('describe') ? config.selector.model : null,
    pauseReason:
      status === 'running'
        ? null
        : (runner.pauseReasonOf(run) ?? (status === 'paused' ? 'It stopped before it was done.' : null)),
    accuracy: scored > 0 ? correct / scored : null,
    remainingMs: status === 'running' && finished > 0 ? (elapsedMs / finished) * (total - finished) : null,
    spent: billOf(spent, config),
    saved: billOf(saved, config),
    download: runner.downloadOf(id),
    wait: runner.waitOf(id),
    warnings: [...(config ? warningsOf(config) : []), ...run.warnings],
  }
}
