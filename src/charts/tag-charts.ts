import type { BarChart, HeatMap } from '../contract/charts.ts'
import type { SampleFilter } from '../contract/filter.ts'
import type { Tag, TagCount } from '../contract/review.ts'
import { methodInWords } from '../contract/review-figures.ts'
import type { SetReport } from '../contract/review-sets.ts'
import { textOf } from '../core/facets/facet.ts'
import { FACETS } from '../core/facets/facets.ts'
import { isBlameless } from '../core/scoring/failure-text.ts'
import { range } from '../core/scoring/figures.ts'
import { MISSES } from '../core/scoring/miss.ts'
import { BLAMES } from '../core/scoring/score.ts'

const COLUMNS: readonly { label: string; opens: SampleFilter; holds(count: TagCount): boolean }[] = [
  ...BLAMES.filter((blame) => !isBlameless(blame)).map((blame) => ({
    label: textOf(FACETS.blame, blame).label,
    opens: { blame: [blame] },
    holds: (count: TagCount) => count.verdict === 'wrong' && count.blame === blame,
  })),
  ...MISSES.map((miss) => ({
    label: textOf(FACETS.miss, miss).label,
    opens: { blame: BLAMES.filter(isBlameless), miss: [miss] },
    holds: (count: TagCount) => isBlameless(count.blame) && count.miss === miss,
  })),
  { label: 'Correct', opens: { verdict: ['correct'] }, holds: ({ verdict }) => verdict === 'correct' },
  { label: 'Unscored', opens: { verdict: ['unscored', 'pending'] }, holds: ({ verdict }) => verdict === 'unscored' },
]

const sum = (some: readonly TagCount[]): number => some.reduce((total, { count }) => total + count, 0)

/** The tags in use, the most frequent first, against the columns that hold any. */
export function tagsAgainstBlameChart(runId: number, tags: readonly Tag[], counts: readonly TagCount[]): HeatMap {
  const columns = COLUMNS.filter(({ holds }) => counts.some(holds))
  return {
    kind: 'heat',
    title: 'Tags against blame',
    description: 'What was tagged, by the stage that lost the target or else by the kind of miss',
    columns: columns.map(({ label, opens }) => ({ label, opens })),
    rows: tags
      .map((tag) => ({ tag, own: counts.filter(({ tagId }) => tagId === tag.id) }))
      .filter(({ own }) => own.length > 0)
      .sort((a, b) => sum(b.own) - sum(a.own))
      .map(({ tag, own }) => ({
        label: tag.name,
        opens: { run: runId, tag: [tag.id] },
        counts: columns.map(({ holds }) => sum(own.filter(holds))),
      })),
  }
}

export function chartOfSet(report: SetReport, tags = report.tags.filter(({ share }) => share)): BarChart {
  return {
    kind: 'bars',
    title: `${report.set.name}: tags on ${report.set.runName}`,
    axis: 'Share of the samples',
    bars: tags.map(({ name, share, interval, colour }) => ({
      label: name,
      value: share ?? 0,
      interval,
      detail: interval ? range(interval) : undefined,
      colour: [colour, colour],
    })),
    notes: [...methodInWords(report), ...report.caveats],
    scoredAgainst: report.set.labels ?? 'source',
  }
}
