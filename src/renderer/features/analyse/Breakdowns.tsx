import { type ReactNode, useState } from 'react'
import { firstBars, metadataChart, RUN_CHARTS } from '../../../charts/run-charts.ts'
import type { Breakdown, Report } from '../../../contract/analysis.ts'
import type { Chart } from '../../../contract/charts.ts'
import { BREAKDOWNS } from '../../../core/facets/facets.ts'
import { Button, Panel } from '../../ui/index.ts'
import { ChartView } from '../charts/ChartView.tsx'
import { RunFigureButton } from '../publish/FigureButton.tsx'

const ROWS_AT_FIRST = 9

export function Breakdowns({ report, breakdown }: { report: Report; breakdown: Breakdown }): ReactNode {
  // One bar for "No split" says nothing.
  const blank: string[] = BREAKDOWNS.filter((name) => breakdown.groups[name].every(({ key }) => !key))
  return (
    <div className="breakdowns">
      {Object.entries(RUN_CHARTS).map(([kind, chartOf]) => {
        const chart = blank.includes(kind) ? null : chartOf(report, breakdown)
        return chart && <ChartPanel key={kind} chart={chart} actions={<RunFigureButton run={report} kind={kind} />} />
      })}
      {breakdown.byField.map((each) => {
        const field = `${each.source}.${each.name}`
        const actions = <RunFigureButton run={report} kind="field" field={field} />
        return <ChartPanel key={field} chart={metadataChart(report, each)} actions={actions} />
      })}
    </div>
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
