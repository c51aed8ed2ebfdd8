import type { Comparison } from '../../contract/compare.ts'
import { compareMaskPairs } from '../../core/comparison/mask-pair.ts'
import { type MaskFigures, maskFiguresOf } from '../../core/scoring/masks.ts'
import type { ScoringRule } from '../../core/scoring/score.ts'
import type { Database } from '../store/database.ts'
import { maskScoresOf, type StoredMaskScore } from '../store/mask-scores.ts'
import type { SharedSamples } from './shared-samples.ts'

export interface SharedMasks {
  /** In the order of the runs. */
  figures: MaskFigures[]
  /** Those of one run that has any. */
  scores: StoredMaskScore[]
  pairs(isChosen: boolean): Comparison['maskPairs']
}

/** On the shared samples whose mask was scored in every run that has masks. */
export function sharedMasks(db: Database, { runs, images }: SharedSamples, rule: ScoringRule): SharedMasks {
  const read = runs.map((run) => ({ ...run, byId: maskScoresOf(db, run.run.id) }))
  const masked = read.filter(({ byId }) => byId.size > 0)
  const rows = (masked.length > 0 ? [...images.keys()] : []).filter((row) =>
    masked.every(({ byId, sampleIds }) => byId.has(sampleIds[row] as number)),
  )
  const contenders = read.map(({ run, byId, sampleIds, errorRows }) => ({
    name: run.name,
    scores: rows.flatMap((row): StoredMaskScore | [] => byId.get(sampleIds[row] as number) ?? []),
    hasErrors: errorRows.length > 0,
  }))
  return {
    figures: contenders.map(({ scores }) => maskFiguresOf(scores, rule)),
    scores: contenders.find(({ scores }) => scores.length > 0)?.scores ?? [],
    pairs: (isChosen) =>
      compareMaskPairs(
        contenders.filter(({ scores }) => scores.length > 0),
        rows.map((row) => images[row] as number),
        rule,
        isChosen,
      ).map(({ widestRows, ...pair }) => ({
        ...pair,
        widest: widestRows.map((place) => runs[0]?.sampleIds[rows[place] as number] as number),
      })),
  }
}
