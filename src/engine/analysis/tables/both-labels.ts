import type { BothLabels } from '../../../contract/analysis.ts'
import { ruleNote } from '../../../contract/figure-labels.ts'
import { formatCount } from '../../../core/format.ts'
import { NO_FIGURE, points, range, signedPoints } from '../../../core/scoring/figures.ts'
import { LABEL_SETS } from '../../../core/scoring/labels.ts'
import { type ScoringRule, STANDARD_RULE } from '../../../core/scoring/score.ts'
import type { Table } from './table.ts'

const TITLE = 'Accuracy (%) under source and corrected labels'

function tableOf(title: string, { runs, sentence }: Pick<BothLabels, 'runs' | 'sentence'>, intervals: boolean): Table {
  const rows = runs.map((run) => [
    run.source.rank === null ? `${run.name} (oracle)` : run.name,
    ...LABEL_SETS.flatMap((labels) => {
      const { accuracy, interval, rank } = run[labels]
      return [points(accuracy), ...(intervals ? [range(interval)] : []), `${rank ?? NO_FIGURE}`]
    }),
    run.corrected.accuracy === null || run.source.accuracy === null
      ? NO_FIGURE
      : signedPoints(run.corrected.accuracy - run.source.accuracy),
  ])
  const header = LABEL_SETS.flatMap((labels) => [
    labels,
    ...(intervals ? [`${labels}: 95% interval`] : []),
    `${labels}: rank`,
  ])
  const [before, after] = LABEL_SETS.map((labels) => formatCount(runs[0]?.[labels].scored))
  return {
    title,
    rows: [['', ...header, 'change'], ...rows],
    notes: [
      `${sentence} A rank is no test of a difference.`,
      `On the samples that all the runs have scored: ${before} under the source labels, and ${after} under the corrected ones.`,
    ],
  }
}

export function bothLabelsTables(both: BothLabels, intervals = true, rule: ScoringRule = STANDARD_RULE): Table[] {
  const all = tableOf(TITLE, both, intervals)
  const audit = both.audit?.sentences ?? ['The dataset has no errata.']
  return [
    { ...all, notes: [...all.notes, ruleNote(rule), ...audit, ...both.notes] },
    ...both.splits.map((split) => tableOf(`${TITLE}: ${split.split ?? 'no split'}`, split, intervals)),
  ]
}
