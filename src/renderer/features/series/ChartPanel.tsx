import type { ReactNode } from 'react'
import type { Chart } from '../../../contract/charts.ts'
import { Panel } from '../../ui/index.ts'
import { ChartView } from '../charts/ChartView.tsx'
import { FigureButton } from '../publish/FigureButton.tsx'

/** `children` stand beside the button that saves it, and `name` starts the file's name. */
export function ChartPanel({ chart, name, children }: { chart: Chart; name: string; children?: ReactNode }): ReactNode {
  const actions = (
    <>
      {children}
      <FigureButton figure={chart} name={`${name}-${chart.title.toLowerCase()}`} />
    </>
  )
  return (
    <Panel title={chart.title} description={chart.description} actions={actions}>
      <ChartView chart={chart} />
    </Panel>
  )
}
