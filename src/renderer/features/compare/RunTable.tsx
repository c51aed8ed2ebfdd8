import type { ReactNode } from 'react'
import type { ComparedRun, Comparison } from '../../../contract/compare.ts'
import { tokensOf } from '../../../core/cost/usage.ts'
import { THRESHOLD_FIGURES } from '../../../core/geometry/benchmark-rule.ts'
import { range, roughly } from '../../../core/scoring/figures.ts'
import { MISSES } from '../../../core/scoring/miss.ts'
import { meanLabel } from '../../../core/scoring/split-mean.ts'
import type { Rate } from '../../../core/statistics/statistics.ts'
import { formatCount, formatDuration, formatPercent, MISS_TEXT, Panel, plural } from '../../ui/index.ts'
import { CaveatBadges } from '../runs/Caveats.tsx'
import { RunName } from './RunName.tsx'

interface Row {
  label: string
  detail?: string
  cellOf(run: ComparedRun, place: number): ReactNode
}

/** A value longer than this, such as a prompt, is folded. */
const LONGEST_VALUE = 60

function rateCell(rate: Rate | undefined): ReactNode {
  return (
    <>
      {formatPercent(rate?.accuracy)} {rate?.interval && <span className="muted small">{range(rate.interval)}</span>}
    </>
  )
}

function valueCell(value: string | null | undefined): ReactNode {
  if (!value || value.length <= LONGEST_VALUE) return value ?? '–'
  return (
    <details>
      <summary>{value.slice(0, LONGEST_VALUE / 2)}…</summary>
      <pre>{value}</pre>
    </details>
  )
}

function sectionsOf({ splits, shared, runs, configDifferences }: Comparison): Record<string, Row[]> {
  const cost = (value: number | null | undefined): string =>
    value === undefined ? '–' : value === null ? 'no price set' : roughly(value)
  const pooled: Row[] = [
    { label: 'All', detail: plural(shared, 'sample'), cellOf: rateCell },
    {
      label: 'Mean over splits',
      detail: `unweighted ${meanLabel(splits)}`,
      cellOf: (run) => formatPercent(run.meanOverSplits),
    },
  ]
  const effort: Row[] = [
    { label: 'Tokens a sample', detail: 'cached or not', cellOf: (run) => formatCount(run.tokensPerSample) },
    {
      label: 'Model time a sample',
      detail: 'cached or not',
      cellOf: ({ modelSecondsPerSample: seconds }) => formatDuration(seconds && 1000 * seconds),
    },
    {
      label: 'Tokens spent',
      detail: 'whole run',
      cellOf: ({ wholeRun }) => formatCount(wholeRun && tokensOf(wholeRun.spent)),
    },
    { label: 'Cost', detail: 'whole run', cellOf: ({ wholeRun }) => cost(wholeRun?.spent.cost) },
    { label: 'Cost saved by the cache', detail: 'whole run', cellOf: ({ wholeRun }) => cost(wholeRun?.saved.cost) },
    { label: 'Time', detail: 'whole run', cellOf: ({ wholeRun }) => formatDuration(wholeRun?.elapsedMs) },
  ]
  return {
    'Accuracy by split, with 95% intervals': [
      ...splits.map(
        ({ split, scored, fullSize, complete }, index): Row => ({
          label: split ?? (splits.length > 1 ? 'No split' : 'All'),
          detail: complete ? plural(scored, 'sample') : `${formatCount(scored)} of ${formatCount(fullSize)}`,
          cellOf: (run) => rateCell(run.splits[index]),
        }),
      ),
      ...(splits.length > 1 ? pooled : []),
    ],
    "Ref-L4's figures": (runs.some(({ thresholdAccuracy }) => thresholdAccuracy) ? THRESHOLD_FIGURES : []).map(
      ([key, label]) => ({
        label,
        cellOf: (run) => formatPercent(run.thresholdAccuracy?.[key]),
      }),
    ),
    'Kinds of miss, in samples': MISSES.filter((kind) => runs.some(({ miss }) => miss?.[kind])).map((kind) => ({
      label: MISS_TEXT[kind].label,
      cellOf: ({ miss }) => formatCount(miss?.[kind] ?? 0),
    })),
    'Tokens, cost and time': runs.some(({ wholeRun, tokensPerSample }) => wholeRun || tokensPerSample) ? effort : [],
    'What differs between the configs': configDifferences.map(({ key, values }) => ({
      label: key,
      cellOf: (_, place) => valueCell(values[place]),
    })),
  }
}

export function RunTable({ comparison }: { comparison: Comparison }): ReactNode {
  const { runs } = comparison
  const sections = Object.entries(sectionsOf(comparison)).filter(([, rows]) => rows.length > 0)
  return (
    <Panel title="Side by side" flush>
      <table className="table run-table">
        <thead>
          <tr>
            <td />
            {runs.map(({ id, name, caveats }, place) => (
              <th key={id} scope="col">
                <RunName place={place} run={{ id, name }} />
                <span className="row wrap">
                  <CaveatBadges caveats={caveats} />
                </span>
              </th>
            ))}
          </tr>
        </thead>
        {sections.map(([title, rows]) => (
          <tbody key={title}>
            <tr>
              <th scope="rowgroup" colSpan={runs.length + 1} className="eyebrow">
                {title}
              </th>
            </tr>
            {rows.map(({ label, detail, cellOf }) => (
              <tr key={label + detail}>
                <th scope="row">
                  {label} <span className="muted small">{detail}</span>
                </th>
                {runs.map((run, place) => (
                  <td key={run.id}>{cellOf(run, place)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </Panel>
  )
}
