import type { ListRequest, SampleCard } from '../../contract/compare.ts'
import { agreeingRuns } from '../../core/analysis/agreement.ts'
import { cellOf } from '../../core/analysis/pair.ts'
import { type Blame, type Outcome, STANDARD_RULE } from '../../core/analysis/score.ts'
import { InputError } from '../../core/errors.ts'
import type { Box } from '../../core/geometry/box.ts'
import type { Database } from '../store/database.ts'
import { findRun } from '../store/runs.ts'
import { loadSample, type Sample } from '../store/samples.ts'
import { findCompared, type SharedRun, sharedSamples, twinsOf } from './shared-samples.ts'

/** The ids, in the first run's dataset, of a cell of one pair or of the likely label errors. */
export function listSamples(db: Database, { runIds, list, a = runIds[0], b = runIds[1] }: ListRequest): number[] {
  const { runs } = sharedSamples(db, findCompared(db, runIds), STANDARD_RULE)
  if (list === 'label-errors') return likelyLabelErrors(db, runs)
  const [first, second] = [a, b].map((id) => runs.find(({ run }) => run.id === id))
  if (!first || !second) throw new InputError('The pair must be two of the compared runs.')
  return (runs[0] as SharedRun).sampleIds.filter((_, row) => cellOf(first.correct[row], second.correct[row]) === list)
}

/** The widest agreement comes first. An oracle was shown the label, so it has no vote. */
function likelyLabelErrors(db: Database, runs: readonly SharedRun[]): number[] {
  const voters = runs.filter(({ run }) => !run.settings?.oracle)
  if (voters.length < 2) return []
  const predictionOf = db.prepare('SELECT prediction FROM results WHERE run_id = ? AND sample_id = ?').pluck()
  const truthOf = db.prepare('SELECT truth FROM samples WHERE id = ?').pluck()
  const boxes = (text: unknown): Box[] => JSON.parse(text as string)
  return (runs[0] as SharedRun).sampleIds
    .flatMap((id, row) => {
      if (voters.some(({ correct }) => correct[row])) return []
      const predictions = voters.map(({ run, sampleIds }) => boxes(predictionOf.get(run.id, sampleIds[row])))
      const votes = agreeingRuns(predictions, boxes(truthOf.get(id)))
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
        : (twinsOf(db, sample.datasetId, datasetId, sample.id)[0]?.twinId ?? null),
    )
}

export function cardOf(db: Database, sampleId: number, runIds: readonly number[]): SampleCard {
  const sample = loadSample(db, sampleId)
  const { id, expression, truth, imageId, imagePath, width, height } = sample
  const resultOf = db.prepare<
    unknown[],
    { outcome: Outcome; prediction: string; correct: number | null; blame: Blame }
  >('SELECT outcome, prediction, correct, blame FROM results WHERE run_id = ? AND sample_id = ?')
  const handled = db.prepare(
    `SELECT 1 FROM corrections WHERE sample_id = :id AND (truth IS NOT NULL OR excluded)
     UNION SELECT 1 FROM taggings JOIN tags ON tags.id = tag_id WHERE sample_id = :id AND key = 'wrong-label'`,
  )
  return {
    ...{ id, expression, truth },
    imageId: imagePath ? imageId : null,
    size: width && height ? { width, height } : null,
    isLabelHandled: handled.get({ id }) !== undefined,
    results: idsInRuns(db, sample, runIds).map((twinId, index) => {
      const row = resultOf.get(runIds[index], twinId)
      if (!row) return null
      return {
        ...row,
        prediction: JSON.parse(row.prediction),
        correct: row.correct === null ? null : row.correct === 1,
      }
    }),
  }
}
