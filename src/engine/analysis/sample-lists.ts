import type { ListRequest, SampleCard } from '../../contract/compare.ts'
import { cellOf } from '../../core/comparison/pair.ts'
import { InputError } from '../../core/errors.ts'
import { agreeingRuns } from '../../core/scoring/agreement.ts'
import { STANDARD_RULE } from '../../core/scoring/score.ts'
import type { Database } from '../store/database.ts'
import { isLabelHandled } from '../store/labels.ts'
import { otherObjectOf } from '../store/misses.ts'
import { loadScore } from '../store/results.ts'
import { findRun } from '../store/runs.ts'
import { loadSample, type Sample } from '../store/samples.ts'
import { findCompared, matchingSamples, type SharedRun, sharedSamples } from './shared-samples.ts'

/** The ids, in the first run's dataset, of a cell of one pair or of the likely label errors. */
export function listSamples(
  db: Database,
  { runIds, list, filter, a = runIds[0], b = runIds[1] }: ListRequest,
): number[] {
  const { runs } = sharedSamples(db, findCompared(db, runIds), STANDARD_RULE, filter)
  if (list === 'label-errors') return likelyLabelErrors(db, runs)
  const [first, second] = [a, b].map((id) => runs.find(({ run }) => run.id === id))
  if (!first || !second) throw new InputError('The pair must be two of the compared runs.')
  return (runs[0] as SharedRun).sampleIds.filter((_, row) => cellOf(first.correct[row], second.correct[row]) === list)
}

/** The widest agreement comes first. An oracle was shown the label, so it has no vote. */
function likelyLabelErrors(db: Database, runs: readonly SharedRun[]): number[] {
  const voters = runs.filter(({ run }) => !run.record?.config.oracle)
  if (voters.length < 2) return []
  return (runs[0] as SharedRun).sampleIds
    .flatMap((id, row) => {
      if (voters.some(({ correct }) => correct[row])) return []
      const predictions = voters.map(
        ({ run, sampleIds }) => loadScore(db, run.id, sampleIds[row] ?? null)?.prediction ?? [],
      )
      const votes = agreeingRuns(predictions, loadSample(db, id).truth ?? [])
      return votes > 0 ? [{ id, votes }] : []
    })
    .sort((a, b) => b.votes - a.votes)
    .map(({ id }) => id)
}

export function idsInRuns(db: Database, sample: Sample, runIds: readonly number[]): (number | null)[] {
  return runIds
    .map((runId) => findRun(db, runId).datasetId)
    .map((datasetId) =>
      datasetId === sample.datasetId
        ? sample.id
        : (matchingSamples(db, sample.datasetId, datasetId, sample.id)[0]?.otherId ?? null),
    )
}

export function cardOf(db: Database, sampleId: number, runIds: readonly number[]): SampleCard {
  const sample = loadSample(db, sampleId)
  const { id, expression, truth, imageId, imagePath, width, height } = sample
  const results = idsInRuns(db, sample, runIds).map((otherId, index) => loadScore(db, runIds[index] as number, otherId))
  return {
    id,
    expression,
    truth,
    imageId: imagePath ? imageId : null,
    size: width && height ? { width, height } : null,
    isLabelHandled: isLabelHandled(db, id),
    results,
    otherObjects: results.flatMap((result) => (result && otherObjectOf(db, imageId, truth, result)) ?? []),
  }
}
