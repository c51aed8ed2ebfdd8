import { type ReactNode, useState } from 'react'
import { firstBars, metadataChart, RUN_CHARTS } from '../../../charts/run-charts.ts'
import type { Breakdown, Report } from '../../../contract/analysis.ts'
import type { Chart } from '../../../contract/charts.ts'
import { BREAKDOWNS } from '../../../core/facets/facets.ts'
import { Button, Panel, useKept } from '../../ui/index.ts'
import { ChartView } from '../charts/ChartView.tsx'
import { RunFigureButton } from '../publish/FigureButton.tsx'

const ROWS_AT_FIRST = 9

interface Props {
  report: Report
  breakdown: Breakdown
}

export function Misses({ report, breakdown }: Props): ReactNode {
  const chart = RUN_CHARTS.misses?.(report, breakdown)
  return chart && <ChartPanel chart={chart} actions={<RunFigureButton run={report} kind="misses" />} />
}

/** The same charts for every run, folded. One of a single bar only repeats the headline, and is left out. */
export function Breakdowns({ report, breakdown }: Props): ReactNode {
  const [isOpen, setOpen] = useKept<boolean>('breakdowns')
  const hidden = ['misses', ...BREAKDOWNS.filter((name) => breakdown.groups[name].length < 2)]
  const panels = [
    ...Object.entries(RUN_CHARTS).flatMap(([kind, chartOf]) => {
      const chart = hidden.includes(kind) ? null : chartOf(report, breakdown)
      return chart ? { chart, kind, field: undefined } : []
    }),
    ...breakdown.byField.map((each) => ({
      chart: metadataChart(report, each),
      kind: 'field',
      field: `${each.source}.${each.name}`,
    })),
  ]
  if (panels.length === 0) return null
  const names = panels.map(({ chart }) => chart.title.replace(/^Accuracy (by|against) /, ''))
  return (
    <details className="breakdowns-fold" open={!!isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <strong>Breakdowns</strong> <span className="muted small">Accuracy by {names.join(', ')}</span>
      </summary>
      <div className="breakdowns">
        {(isOpen ? panels : []).map(({ chart, kind, field }) => (
          <ChartPanel
            key={field ?? kind}
            chart={chart}
            actions={<RunFigureButton run={report} kind={kind} field={field} />}
          />
        ))}
      </div>
    </details>
  )
}

function ChartPanel({ chart, actions }: { chart: Chart; actions: ReactNode }): ReactNode {
  const [showsAll, setShowsAll] = useState(false)
  const rows = chart.kind === 'bars' ? chart.bars.length : 0
  return (
    <Panel title={chart.title} description={chart.description} actions={actions}>
      <ChartView chart={showsAll ? chart : firstBars(chart, ROWS_AT_FIRST)} />
      {rows > ROWS_AT_FIRST && (
        <div>
          <Button size="small" variant="quiet" onPress={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show fewer' : `Show all ${rows}`}
          </Button>
        </div>
      )}
    </Panel>
  )
}
