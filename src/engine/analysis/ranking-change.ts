import type { BothLabels } from '../../contract/analysis.ts'
import { caveatNotes } from '../../contract/figure-labels.ts'
import { sumByImage } from '../../core/comparison/pair.ts'
import { InputError } from '../../core/errors.ts'
import { examples } from '../../core/format.ts'
import { LABEL_SETS, type LabelSet } from '../../core/scoring/labels.ts'
import { type ScoringRule, STANDARD_RULE } from '../../core/scoring/score.ts'
import { type Rate, rateOf } from '../../core/statistics/statistics.ts'
import { auditOfDataset } from '../review/audit/audit-report.ts'
import type { Database } from '../store/database.ts'
import { findRun, type Run } from '../store/runs.ts'
import { underLabels } from '../store/under-labels.ts'
import { runCaveats } from './coverage.ts'
import { type SharedSamples, sharedSamples } from './shared-samples.ts'

type Ranked = Omit<BothLabels, 'splits' | 'notes' | 'audit'>

/** Each run's rate, on one split or on all. */
function ratesIn({ runs, images, splits }: SharedSamples, only?: string | null): Rate[] {
  const rows = only === undefined ? [...images.keys()] : (splits.find(({ split }) => split === only)?.rows ?? [])
  const ownImages = rows.map((row) => images[row] as number)
  return runs.map(({ correct }) => rateOf(sumByImage(ownImages, (at) => correct[rows[at] as number] as number)))
}

function ranked(all: readonly Run[], rates: Record<LabelSet, Rate[]>): Ranked {
  const isRival = (place: number): boolean => !all[place]?.record?.config.oracle
  const withRank = (labels: LabelSet, place: number) => {
    const own = rates[labels][place] as Rate
    const ahead = rates[labels].filter(({ correct }, other) => isRival(other) && correct > own.correct).length
    return { ...own, rank: isRival(place) ? ahead + 1 : null }
  }
  const runs = all.map(({ id, name }, place) => ({
    id,
    name,
    source: withRank('source', place),
    corrected: withRank('corrected', place),
  }))
  const rivals = runs.filter((_, place) => isRival(place))
  const changes = rivals.flatMap((a) =>
    rivals.flatMap((b) => {
      const [before, after] = LABEL_SETS.map((labels) => Math.sign(a[labels].correct - b[labels].correct)) as [
        number,
        number,
      ]
      return after > before
        ? `${a.name} ${after === 0 ? 'draws level with' : before === 0 ? 'pulls ahead of' : 'passes'} ${b.name}`
        : []
    }),
  )
  const sentence =
    changes.length > 0
      ? `The ranking changes under the corrected labels: ${examples(changes, 6)}.`
      : rivals.length > 1
        ? 'The ranking is the same under both sets of labels.'
        : 'One run has no ranking.'
  return { runs, rankingChanges: changes.length > 0, sentence }
}

/** Call it on the source's connection, in a child or a command. */
export function underBoth(
  db: Database,
  keys: readonly (string | number)[],
  rule: ScoringRule = STANDARD_RULE,
): BothLabels {
  const judged = underLabels(db, 'corrected')
  const sharedIn = (from: Database): SharedSamples =>
    from.transaction(() =>
      sharedSamples(
        from,
        keys.map((key) => findRun(from, key)),
        rule,
      ),
    )()
  const [source, corrected] = [sharedIn(db), sharedIn(judged)]
  if (source.images.length === 0) throw new InputError('These runs share no labelled sample that all have finished.')
  const runs = source.runs.map(({ run }) => run)
  const [first] = runs as [Run]
  const rankedIn = (split?: string | null): Ranked =>
    ranked(runs, { source: ratesIn(source, split), corrected: ratesIn(corrected, split) })
  const caveatsOf = (run: Run) => [...runCaveats(db, run), ...runCaveats(judged, run)]
  return {
    ...rankedIn(),
    splits: source.splits.length > 1 ? source.splits.map(({ split }) => ({ split, ...rankedIn(split) })) : [],
    audit: auditOfDataset(db, first.datasetId),
    notes: [...new Set(caveatNotes(runs.map((run) => ({ name: run.name, caveats: caveatsOf(run) }))))],
  }
}
