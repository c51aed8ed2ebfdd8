import type { GroupsRequest, ListGroups, ListRequest, SampleCard } from '../../contract/compare.ts'
import { filterFromText } from '../../contract/filter.ts'
import { cellOf } from '../../core/comparison/pair.ts'
import { PATTERN, patternAt } from '../../core/comparison/who-is-right.ts'
import { InputError } from '../../core/errors.ts'
import { showsTrueMask } from '../../core/scoring/masks.ts'
import { MISSES } from '../../core/scoring/miss.ts'
import { STANDARD_RULE } from '../../core/scoring/score.ts'
import { SampleIndex } from '../browse/sample-index.ts'
import type { Database } from '../store/database.ts'
import { otherReadings } from '../store/errata-figures.ts'
import { answerMasksOf } from '../store/mask-scores.ts'
import { otherObjectOf } from '../store/misses.ts'
import { loadScore } from '../store/results.ts'
import { findRun } from '../store/runs.ts'
import { loadSample, type Sample, segmentationOf } from '../store/samples.ts'
import { findCompared, matchingSamples, type SharedRun, sharedSamples } from './shared-samples.ts'

/** The ids, in the first run's dataset. */
export function listSamples(db: Database, request: ListRequest): number[] {
  return groupSamples(db, request).byMiss.flatMap(({ ids }) => ids)
}

export function groupSamples(db: Database, request: GroupsRequest): ListGroups {
  const { runIds, list, filter, findings = [], a = runIds[0], b = runIds[1] } = request
  const { runs } = sharedSamples(db, findCompared(db, runIds), STANDARD_RULE, filter)
  const runOf = (id: number | undefined): SharedRun => {
    const found = runs.find(({ run }) => run.id === id)
    if (!found) throw new InputError('The pair must be two of the compared runs.')
    return found
  }
  const isPattern = PATTERN.test(list)
  const [first, second] = [runOf(a), runOf(b)]
  const { sampleIds } = runs[0] as SharedRun
  const rows = [...sampleIds.keys()].filter(
    (row) => (isPattern ? patternAt(runs, row) : cellOf(first.correct[row], second.correct[row])) === list,
  )
  const idsOf = (some: readonly number[]): number[] => some.map((row) => sampleIds[row] as number)
  const wrong = (isPattern ? runs : [first, second]).filter(({ correct }) => !correct[rows[0] ?? 0])
  const byMiss = Map.groupBy(rows, (row) => {
    const [kind = 0, ...others] = wrong.map(({ misses, sampleIds }) => misses[sampleIds[row] as number])
    return others.every((other) => other === kind) ? (MISSES[kind - 1] ?? null) : null
  })
  const index = findings.length > 0 ? new SampleIndex(db) : null
  const byFinding = findings.map(filterFromText).map((own) => {
    const [passing, run] = [new Set(index?.ids(own)), runOf(own.run)]
    return rows.filter((row) => passing.has(run.sampleIds[row] as number))
  })
  const inSome = new Set(byFinding.flat())
  return {
    byMiss: [...byMiss].map(([miss, own]) => ({ miss, ids: idsOf(own) })).sort((a, b) => b.ids.length - a.ids.length),
    byFinding: byFinding.map(idsOf),
    inNoFinding: findings.length > 0 ? idsOf(rows.filter((row) => !inSome.has(row))) : [],
  }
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
  const results = idsInRuns(db, sample, runIds).map((otherId, index) => {
    const score = loadScore(db, runIds[index] as number, otherId)
    return score && { ...score, masks: answerMasksOf(db, runIds[index] as number, otherId as number) }
  })
  const masks = results.map((result) => result?.masks)
  return {
    id,
    expression,
    truth,
    also: otherReadings(db, id).get(id) ?? [],
    segmentation: showsTrueMask(truth, masks) ? segmentationOf(db, id) : null,
    imageId: imagePath ? imageId : null,
    size: width && height ? { width, height } : null,
    results,
    otherObjects: results.flatMap((result) => (result && otherObjectOf(db, imageId, truth, result)) ?? []),
  }
}
