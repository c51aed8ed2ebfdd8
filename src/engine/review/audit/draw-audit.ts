import type { AuditRequest } from '../../../contract/audit.ts'
import type { ReviewSet } from '../../../contract/review-sets.ts'
import { mixed } from '../../../core/audit/queue.ts'
import { InputError } from '../../../core/errors.ts'
import { examples } from '../../../core/format.ts'
import { seededShuffle } from '../../../core/random.ts'
import { type Database, requireWritable } from '../../store/database.ts'
import { findDataset, splitsOf } from '../../store/datasets.ts'
import { withImageFiles } from '../../store/filter-facts.ts'
import { findSet, insertSet } from '../../store/review-sets.ts'
import type { Run } from '../../store/runs.ts'
import { rankLabels } from './suspects.ts'

export const [SUSPECTS, RANDOM] = [0, 1]

/** Stores the queue as a review set. It is about the source labels, so call it under those. */
export function drawAudit(db: Database, request: AuditRequest): ReviewSet {
  const { name, seed } = request
  requireWritable(db)
  const { runs, splits, suspects: ranked } = rankLabels(db, request.runIds)
  const [{ id: runId, datasetId }, ...others] = runs as [Run, ...Run[]]
  const ids = ranked.map(({ sampleId }) => sampleId)
  const seen = new Set(request.withoutImages ? [] : withImageFiles(db, ids, ids.length))
  const pool = seen.size > 0 ? ranked.filter(({ sampleId }) => seen.has(sampleId)) : ranked

  const suspects = pool.filter(({ reasons }) => reasons.length > 0).slice(0, request.suspects)
  // From the order of the ids, which neither the runs nor the order of an import can change.
  const byId = pool.toSorted((a, b) => (a.id < b.id ? -1 : 1))
  const queue = mixed(suspects, seededShuffle(byId, seed).slice(0, request.random))
  if (queue.length === 0) throw new InputError('There is no suspect, and no random label was asked for.')
  const ranks = new Map(suspects.map((suspect, rank) => [suspect, rank]))
  const members = queue.map(({ item, isRandom }) => {
    const rank = ranks.get(item)
    const suspicion = rank === undefined ? undefined : { rank, reasons: item.reasons }
    return { sampleId: item.sampleId, stratum: isRandom ? RANDOM : SUSPECTS, wrong: false, suspicion }
  })

  const isWhole = splits.length === splitsOf(db, datasetId).length
  const where = isWhole ? findDataset(db, datasetId).name : examples(splits.map((split) => split ?? 'no split'))
  const audit = { scope: `of ${where}${pool.length < ranked.length ? ' whose image is here' : ''}` }
  const strata = [
    { name: 'suspects', population: suspects.length },
    { name: 'random', population: queue.length - suspects.length },
  ]
  const draw = { filter: '', seed, by: null, strata, scored: pool.length, audit }
  const set = { name, runId, otherRunIds: others.map(({ id }) => id), members, draw }
  return findSet(db, db.transaction(() => insertSet(db, set)).immediate())
}
