import type { Report } from '../../../contract/analysis.ts'
import { NO_FIGURE, points, range, roughly } from '../../../core/analysis/figures.ts'
import * as paper from '../../../core/analysis/published.ts'
import { meanOf } from '../../../core/analysis/statistics.ts'
import { formatCount } from '../../../core/format.ts'
import { hasReasoning } from '../../../core/methods/index.ts'
import { inSplitOrder } from '../coverage.ts'
import { caveatNotes, labelled, ruleNote, sampleCount } from './labels.ts'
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

const PUBLISHED = 'Published figures are those of the GroundingAgent paper (Luo et al., AAAI 2026), on the full splits.'

function bySplit(spec: BySplit): Table[] {
  const { figureOf, decimals = 1, details = { samples: sampleCount } } = spec
  const shown = (report: Report): Split[] =>
    report.splits.filter((split) => figureOf(split) !== null && (spec.only?.includes(split.split ?? '') ?? true))
  const reports = spec.reports.filter((report) => shown(report).length > 0)
  const names = [...new Set(reports.flatMap((report) => shown(report).map(({ split }) => split)))].sort(inSplitOrder)
  if (names.length === 0) return []
  // A mean stands beside the paper's only when it is over the same eight splits.
  const hasMean = paper.PAPER_SPLITS.every((name) => names.includes(name))
  const mean = (cell: string): string[] => (hasMean ? [cell] : [])
  const published = Object.entries(spec.published ?? {})
    .map(([name, figures]) => [
      `${name} (published)`,
      ...names.map((split) => figures[paper.PAPER_SPLITS.indexOf(split ?? '')]?.toFixed(decimals) ?? NO_FIGURE),
      ...mean(figures[paper.PAPER_SPLITS.length]?.toFixed(decimals) ?? NO_FIGURE),
    ])
    .filter(([, ...cells]) => cells.some((cell) => cell !== NO_FIGURE))
  const own = reports.flatMap((report) => {
    const cells = (cellOf: (split: Split) => string): string[] =>
      names.map((name) => shown(report).find(({ split }) => split === name)).map((at) => (at ? cellOf(at) : NO_FIGURE))
    const eight = shown(report).filter(({ split }) => paper.PAPER_SPLITS.includes(split ?? ''))
    const average = eight.length === paper.PAPER_SPLITS.length ? meanOf(eight.map((at) => figureOf(at) ?? 0)) : null
    const label = labelled(spec.nameOf?.(report) ?? report.name, report.caveats)
    return [
      [label, ...cells((split) => points(figureOf(split), decimals)), ...mean(points(average, decimals))],
      ...Object.entries(details).map(([name, cellOf]) => [`  ${name}`, ...cells(cellOf), ...mean('')]),
    ]
  })
  const header = ['', ...names.map((name) => name ?? (names.length > 1 ? 'no split' : 'all')), ...mean('mean of 8')]
  const notes = [...(spec.notes ?? []), ...(published.length > 0 ? [PUBLISHED] : [])]
  return [{ title: spec.title, rows: [header, ...published, ...own], notes }]
}

function accuracyTables(reports: readonly Report[]): Table[] {
  const accuracy = (title: string, chosen: readonly Report[], published: paper.PublishedRows): Table[] =>
    bySplit({
      title,
      published,
      reports: chosen,
      figureOf: (split) => split.accuracy,
      details: { '95% interval': ({ interval }) => range(interval), samples: sampleCount },
      notes: [
        ...chosen.slice(0, 1).map(({ rule }) => `${ruleNote(rule)} Intervals are clustered by image.`),
        ...caveatNotes(
          chosen.map(({ name, caveats }) => ({ name, caveats: caveats.filter(({ label }) => label !== 'subset') })),
        ),
        ...new Set(chosen.flatMap(({ trainingData }) => trainingData)),
      ],
    })
  const results = reports.filter(({ oracle }) => !oracle)
  const oracles = reports.filter(({ oracle }) => oracle)
  return [
    ...accuracy('Accuracy (%)', results, paper.PUBLISHED_ACCURACY),
    ...accuracy('Oracle ablations: accuracy with the truth given (%)', oracles, paper.PUBLISHED_ORACLES),
    ...bySplit({
      title: 'Accuracy by selector (%)',
      reports: results.filter(({ selector }) => selector),
      figureOf: (split) => split.accuracy,
      published: paper.PUBLISHED_SELECTORS,
      only: ['refcoco_testA', 'refcoco_testB'],
      nameOf: ({ selector, name }) => `${selector} in ${name}`,
    }),
  ]
}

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
  return [{ title: 'Candidate recall on small targets (%)', rows, notes: ["A run's figures pool all its splits."] }]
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
  return [{ title: 'Reasoning steps and repeated runs', rows, notes: [] }]
}

/** Each run's summary, then the paper's tables with a row for each run. A table that no run has figures for is left out. */
export function paperTables(reports: readonly Report[]): Table[] {
  return [
    ...reports.map(summaryOf),
    ...accuracyTables(reports),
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
      title: 'Masks, mean IoU (%)',
      reports,
      figureOf: (split) => split.maskIou,
      published: paper.PUBLISHED_MASKS,
      details: {
        samples: (at) => sampleCount({ ...at, scored: at.masks, complete: at.complete && at.masks === at.scored }),
      },
    }),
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
