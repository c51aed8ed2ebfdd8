import { filterToText } from '../../contract/filter.ts'
import type { DrawRequest, ReviewSet } from '../../contract/review-sets.ts'
import { InputError } from '../../core/errors.ts'
import { formatCount } from '../../core/format.ts'
import { seededShuffle } from '../../core/random.ts'
import { allocate } from '../../core/statistics/strata.ts'
import { labelsOf } from '../store/connection.ts'
import { type Database, requireWritable } from '../store/database.ts'
import { findSet, insertSet } from '../store/review-sets.ts'
import { findRun } from '../store/runs.ts'
import { SampleIndex } from './sample-index.ts'

/** The queue's order is random too, so that a part of it is a fair sample. It reads the whole dataset. */
export function drawSet(db: Database, request: DrawRequest, index = new SampleIndex(db)): ReviewSet {
  const { name, size, seed, by = null } = request
  const { run: runId, dataset, sort, ...conditions } = request.filter
  if (runId === undefined) throw new InputError('A review set is drawn from a run. Choose one.')
  requireWritable(db)
  const draw = (): number => {
    const passing = index.select(request.filter)
    const strataOf = by && passing.valuesOf(by)
    const pool = passing
      .valuesOf('verdict')
      .map(({ sampleId, value }, at) => ({ sampleId, verdict: value, stratum: strataOf?.[at]?.value ?? '' }))
      .filter(({ verdict }) => verdict !== 'pending')
    if (pool.length === 0) throw new InputError('No finished sample passes the filter, so there is nothing to draw.')
    const strata = [...Map.groupBy(pool, ({ stratum }) => stratum)].map(([name, { length }]) => ({
      name,
      population: length,
    }))
    if (strata.length > size)
      throw new InputError(
        `By ${by} there are ${formatCount(strata.length)} strata, and each needs a sample. Draw that many at least.`,
      )
    const left = allocate(
      strata.map(({ population }) => population),
      size,
    )
    const placeOf = new Map(strata.map(({ name }, place) => [name, place]))
    const members = seededShuffle(pool, seed)
      .map(({ sampleId, verdict, stratum }) => ({
        sampleId,
        wrong: verdict === 'wrong',
        stratum: placeOf.get(stratum) as number,
      }))
      .filter(({ stratum }) => (left[stratum] as number)-- > 0)
    const { scored } = findRun(db, runId)
    return insertSet(db, {
      name,
      runId,
      members,
      draw: { filter: filterToText(conditions), seed, by, strata, scored, labels: labelsOf(db) },
    })
  }
  return findSet(db, db.transaction(draw).immediate())
}
