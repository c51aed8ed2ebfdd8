import {
  PAIR_GROUPS,
  type PairCard,
  type PairGroup,
  type PairPage,
  type PairsRequest,
} from '../../../contract/probes.ts'
import type { Pair } from '../../../core/probes/figures.ts'
import type { Database } from '../../store/database.ts'
import { cardOf } from '../sample-lists.ts'
import { answeredProbes, isSteady, pairsBySample } from './report.ts'

/** A page of some probes' samples, each beside its source. */
export function pairPage(db: Database, request: PairsRequest): PairPage {
  const { runId, group, offset, limit } = request
  const probes = answeredProbes(db, request).filter(({ name }) => request.probes.includes(name))
  const steady = new Set(pairsBySample(probes).filter(isSteady).flat())
  const holds: Record<Exclude<PairGroup, 'skipped'>, (pair: Pair) => boolean> = {
    all: () => true,
    changed: ({ isSame }) => !isSame,
    same: ({ isSame }) => isSame,
    lost: ({ isRight, wasRight }) => wasRight && !isRight,
    gained: ({ isRight, wasRight }) => isRight && !wasRight,
    right: ({ isRight }) => isRight,
    'was-right': ({ wasRight }) => wasRight,
    steady: (pair) => steady.has(pair),
  }
  /** Cards are made only for the page. */
  const membersOf = (which: PairGroup): { sourceId: number; card(): PairCard }[] =>
    probes.flatMap(({ name: probe, runId: ownId, pairs, skipped }) => {
      const member = (sourceId: number, rest: () => Pick<PairCard, 'derived' | 'skip'>) => ({
        sourceId,
        card: () => ({ probe, source: cardOf(db, sourceId, [runId]), ...rest() }),
      })
      if (which === 'skipped') return skipped.map(([id, skip]) => member(id, () => ({ derived: null, skip })))
      return pairs.filter(holds[which]).map(({ sourceId, sampleId, isSame }) =>
        member(sourceId, () => ({
          derived: { card: cardOf(db, sampleId, [ownId as number]), runId: ownId as number, isSame },
          skip: null,
        })),
      )
    })
  const groups = Object.keys(PAIR_GROUPS) as PairGroup[]
  return {
    counts: Object.fromEntries(groups.map((each) => [each, membersOf(each).length])) as PairPage['counts'],
    pairs: membersOf(group)
      .sort((a, b) => a.sourceId - b.sourceId)
      .slice(offset, offset + limit)
      .map(({ card }) => card()),
  }
}
