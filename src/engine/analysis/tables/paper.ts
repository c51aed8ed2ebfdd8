import type { Report } from '../../../contract/analysis.ts'
import { labelled, sampleCount } from '../../../contract/figure-labels.ts'
import { formatCount } from '../../../core/format.ts'
import { hasReasoning } from '../../../core/methods/traits.ts'
import { NO_FIGURE, points, roughly } from '../../../core/scoring/figures.ts'
import { labelsNote } from '../../../core/scoring/labels.ts'
import * as paper from '../../../core/scoring/published.ts'
import { accuracyTables } from './accuracy.ts'
import { splitTable } from './by-split.ts'
import type { Table } from './render.ts'
import { summaryOf } from './summary.ts'

type Split = Report['splits'][number]

interface BySplit {
  title: string
  reports: readonly Report[]
  figureOf(split: Split): number | null
  published?: paper.PublishedRows
  /** Of the splits that the runs have; all unless given. */
  only?: readonly string[]
  decimals?: number
  /** Indented rows under each run's. */
  details?: Record<string, (split: Split) => string>
  nameOf?(report: Report): string
  notes?: string[]
}

function bySplit({ reports, figureOf, only, nameOf, details = { samples: sampleCount }, ...table }: BySplit): Table[] {
  const rows = reports.map((report) => {
    const figures = report.splits
      .filter((split) => figureOf(split) !== null && (only?.includes(split.split ?? '') ?? true))
      .map((split) => {
        const cells = Object.entries(details).map(([name, cellOf]) => [name, cellOf(split)])
        return [
          split.split,
          { value: 100 * (figureOf(split) ?? 0), samples: null, details: Object.fromEntries(cells) },
        ] as const
      })
    return { label: labelled(nameOf?.(report) ?? report.name, report.caveats), figures: new Map(figures) }
  })
  return splitTable({ ...table, rows, labels: reports[0]?.scoredAgainst ?? 'source' })
}

const labelsNotes = (reports: readonly Report[]): string[] =>
  reports.slice(0, 1).map(({ scoredAgainst }) => labelsNote(scoredAgainst))

const onPaperSplits = (reports: readonly Report[]): boolean =>
  reports.some(({ splits }) => splits.some(({ split }) => paper.PAPER_SPLITS.includes(split ?? '')))

function smallTargets(all: readonly Report[]): Table[] {
  const reports = all.filter((report) => report.smallTargets.under20.candidateRecall !== null)
  if (reports.length === 0) return []
  const published = onPaperSplits(reports) ? Object.entries(paper.PUBLISHED_SMALL_TARGETS) : []
  const rows = [
    ['', 'under 5% of the image', 'under 20%'],
    ...published.map(([name, figures]) => [`${name} (published)`, ...figures.map((figure) => figure.toFixed(1))]),
    ...reports.flatMap(({ name, caveats, smallTargets: { under5, under20 } }) => [
      [labelled(name, caveats), points(under5.candidateRecall), points(under20.candidateRecall)],
      ['  samples', formatCount(under5.scored), formatCount(under20.scored)],
    ]),
  ]
  const notes = ["A run's figures pool all its splits.", ...labelsNotes(reports)]
  return [{ title: 'Candidate recall on small targets (%)', rows, notes }]
}

function behaviour(all: readonly Report[]): Table[] {
  const reports = all.filter(({ reasoning, repeats }) => reasoning || repeats)
  if (reports.length === 0) return []
  const published = ['GroundingAgent (published)', `${paper.PUBLISHED_MEAN_STEPS}`, NO_FIGURE, '3', NO_FIGURE]
  const rows = [
    ['', 'mean steps', 'replies with none', 'runs', 'mean accuracy (%)', 'standard deviation'],
    ...(onPaperSplits(reports) ? [[...published, `about ${paper.PUBLISHED_DEVIATION}`]] : []),
    ...reports.map(({ name, caveats, reasoning, repeats, accuracy }) => [
      labelled(name, caveats),
      roughly(reasoning?.meanSteps ?? null),
      reasoning ? `${formatCount(reasoning.withoutSteps)} of ${formatCount(reasoning.replies)}` : NO_FIGURE,
      `${repeats?.runs.length ?? 1}`,
      points(repeats?.mean ?? accuracy),
      repeats?.differingAnswers === 0 ? 'identical runs' : points(repeats?.deviation, 2),
    ]),
  ]
  return [{ title: 'Reasoning steps and repeated runs', rows, notes: labelsNotes(reports) }]
}

/** Each run's summary, then the paper's tables with a row for each run. A table that no run has figures for is left out. */
export function paperTables(reports: readonly Report[]): Table[] {
  return [
    ...reports.map(summaryOf),
    ...accuracyTables(reports, { paper: true, intervals: true, isForPrint: false }),
    ...bySplit({
      title: 'Accuracy by selector (%)',
      reports: reports.filter(({ selector, oracle }) => selector && !oracle),
      figureOf: (split) => split.accuracy,
      published: paper.PUBLISHED_SELECTORS,
      only: ['refcoco_testA', 'refcoco_testB'],
      nameOf: ({ selector, name }) => `${selector} in ${name}`,
    }),
    ...bySplit({
      title: 'Candidate recall (%)',
      reports,
      figureOf: (split) => split.candidateRecall,
      published: paper.PUBLISHED_RECALL,
    }),
    ...smallTargets(reports),
    ...bySplit({
      title: 'Rejections (%)',
      reports: reports.filter(hasReasoning),
      figureOf: (split) => split.rejectionRate,
      published: paper.PUBLISHED_REJECTIONS,
      decimals: 2,
    }),
    ...behaviour(reports),
    ...bySplit({
      title: "gRefCOCO's metrics: Pr@(F1=1, IoU at least 0.5) (%)",
      reports,
      figureOf: (split) => split.generalised?.precision ?? null,
      details: {
        'N-acc': ({ generalised }) => points(generalised?.noTargetAccuracy),
        'T-acc': ({ generalised }) => points(generalised?.targetAccuracy),
        samples: sampleCount,
      },
      notes: ['Boxes are matched by generalised IoU, as in its own evaluator, whatever the scoring rule above.'],
    }),
  ]
}
