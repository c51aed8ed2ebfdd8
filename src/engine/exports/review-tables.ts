import { reviewerLabel } from '../../contract/review.ts'
import { methodInWords, shareInWords } from '../../contract/review-figures.ts'
import { drawInWords, type SetComparison, type SetReport } from '../../contract/review-sets.ts'
import { formatCount, formatDecimal, plural } from '../../core/format.ts'
import { NO_FIGURE, points, range, signedPoints } from '../../core/scoring/figures.ts'
import type { Table } from '../analysis/tables/render.ts'

const kappaText = (kappa: number | null | undefined): string => (kappa == null ? NO_FIGURE : formatDecimal(kappa))

function sharesTable(report: SetReport): Table {
  const { set, tags, agreement, disputed, settled, caveats } = report
  return {
    title: `${set.name}: tags on ${set.runName}`,
    rows: [
      [
        'Tag',
        'Share (%)',
        'Interval',
        'Points of accuracy',
        ...(agreement ? ['Kappa'] : []),
        ...(settled > 0 ? ['Settled (%)'] : []),
      ],
      ...tags.map((tag) => [
        tag.name,
        points(tag.share),
        range(tag.interval),
        shareInWords(tag.accuracyLost),
        ...(agreement ? [kappaText(tag.kappa)] : []),
        ...(tag.settled ? [shareInWords(tag.settled)] : []),
      ]),
    ],
    notes: [
      ...methodInWords(report),
      ...(disputed > 0
        ? [`Reviewers differ on ${plural(disputed, 'sample')}, of which ${formatCount(settled)} settled.`]
        : []),
      ...caveats,
    ],
  }
}

function reviewersTable({ set, tags, models }: SetReport): Table {
  const reviewers = set.reviewers.filter(({ kind }) => kind !== 'settled')
  return {
    title: `${set.name}: each reviewer's share (%)`,
    rows: [
      [
        'Tag',
        ...reviewers.flatMap((one) => [reviewerLabel(one), ...(one.kind === 'model' ? [`${one.name}: kappa`] : [])]),
      ],
      ...tags.map(({ name, byReviewer }) => [
        name,
        ...byReviewer.flatMap(({ share, kappa }) => [
          points(share),
          ...(kappa === undefined ? [] : [kappaText(kappa)]),
        ]),
      ]),
      [
        'Samples reviewed',
        ...reviewers.flatMap(({ kind, reviewed }) => [formatCount(reviewed), ...(kind === 'model' ? [''] : [])]),
      ],
    ],
    notes: models.map(
      ({ name, kappa, compared }) =>
        `${name} is a model, and counts in no share of people's. Its Cohen's kappa with them is ${kappaText(kappa)}, on ${plural(compared, 'sample')}.`,
    ),
  }
}

export function setTables(report: SetReport): Table[] {
  const hasSeveral = report.set.reviewers.length > 1 || report.models.length > 0
  return [sharesTable(report), ...(hasSeveral ? [reviewersTable(report)] : [])]
}

export function setComparisonTable({ sets, tags }: SetComparison): Table {
  return {
    title: `Tags on ${sets.map(({ set }) => set.runName).join(' and on ')}`,
    rows: [
      ['Tag', ...sets.map(({ set }) => `${set.name} (%)`), 'Difference', 'Interval'],
      ...tags.map(({ name, shares, difference, interval }) => [
        name,
        ...shares.map(shareInWords),
        difference === null ? NO_FIGURE : signedPoints(difference),
        range(interval, signedPoints),
      ]),
      ['Samples reviewed', ...sets.map(({ reviewed }) => formatCount(reviewed)), '', ''],
    ],
    notes: [
      ...sets.flatMap(({ set, caveats }) => [[`${set.name}: ${drawInWords(set)}.`, ...caveats].join(' ')]),
      "Each share is of its own set, so a run with fewer failures can have the larger share. Intervals are 95%, clustered by image; the difference's takes the two draws as independent.",
    ],
  }
}
