import type { ImportedRun } from '../../../contract/datasets.ts'
import type { OnProgress } from '../../../contract/jobs.ts'
import { valueAt } from '../../../core/config/overlay.ts'
import { tallyOf, type Usage, withTally } from '../../../core/cost/usage.ts'
import { examples, formatCount } from '../../../core/format.ts'
import type { Call } from '../../../core/pipeline/trace.ts'
import { summariseImportedRun } from '../../datasets/predictions/imported-run.ts'
import type { Database } from '../../store/database.ts'
import { resultOf, saveResult } from '../../store/results.ts'
import { addElapsed, insertRun, type NewRun } from '../../store/runs.ts'
import { saveSharedSplits } from '../../store/shared-splits.ts'
import { addCallsOut, addSpending } from '../../store/spending.ts'
import type { Staged } from './stage-bundle.ts'

/** Makes a run of a file's results, which are scored again here. */
export function saveRun(
  db: Database,
  staged: Staged,
  place: Pick<NewRun, 'name' | 'datasetId' | 'sampleIds'>,
  report: OnProgress,
): ImportedRun {
  const { header, entries } = staged
  const { record, settings, rule, labels, chosenBy } = header.run
  const runId = insertRun(db, { ...place, record, settings, rule, labels, chosenBy })
  // A part of a run comes without the whole one's bill, and its traces say what it cost.
  const traced = { elapsedMs: 0, unanswered: 0, spent: {} as Usage, saved: {} as Usage }
  for (const [done, sampleId] of place.sampleIds.entries()) {
    if (done % 500 === 0) report({ step: 'Saving results', done, total: place.sampleIds.length })
    const { result } = entries.get(done)
    saveResult(db, runId, sampleId, {
      ...(result.trace ? resultOf(result.trace) : result),
      asked: result.asked ?? null,
    })
    for (const call of result.trace?.calls ?? []) {
      const side = call.cached ? 'saved' : 'spent'
      traced[side] = withTally(traced[side], call.role, tallyOf(call))
    }
  }
  const effort = header.run.effort ?? traced
  addElapsed(db, runId, effort.elapsedMs)
  addCallsOut(db, runId, 0, effort.unanswered)
  for (const side of ['spent', 'saved'] as const)
    for (const [role, tally] of Object.entries(effort[side]))
      addSpending(db, runId, role as Call['role'], side === 'saved', tally)
  saveSharedSplits(db, runId, header.run.splits)
  return summariseImportedRun(db, runId, [...header.run.warnings, ...cautions(staged)])
}

const ADDRESS_KEYS = ['detector.url', 'agent.url', 'captioner.baseUrl', 'reasoner.baseUrl', 'selector.baseUrl']

function cautions({ header, samples }: Staged): string[] {
  const count = samples.length
  const { record, settings } = header.run
  // A run made from it goes by the settings, whatever the record says.
  const addresses = record ? ADDRESS_KEYS.map((key) => valueAt(settings, key)) : []
  const servers = [...new Set(addresses.filter((address) => typeof address === 'string'))]
  return [
    count < header.run.total &&
      `These are ${formatCount(count)} of the ${formatCount(header.run.total)} samples of the original run, so its accuracy may be another.`,
    servers.length > 0 &&
      `This run came from a file and names ${examples(servers, 4)}. A what-if on it, or a run made from it, sends your data there.`,
  ].filter((caution) => caution !== false)
}
