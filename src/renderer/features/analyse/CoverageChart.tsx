import type { ReactNode } from 'react'
import { CartesianGrid, type DotItemDotProps, Line, LineChart, XAxis, YAxis } from 'recharts'
import type { CoveragePoint } from '../../../core/analysis/confidence.ts'
import { formatPercent, seriesColour } from '../../ui/index.ts'
import { AXIS, SHARE_AXIS } from './axes.ts'

function dot({ cx, cy, payload: { coverage, accuracy, minScore } }: DotItemDotProps): ReactNode {
  const kept =
    minScore === null ? 'With those that have no score' : `Scores of ${Number(minScore.toPrecision(3))} or more`
  return (
    <circle key={coverage} cx={cx} cy={cy} r={2.5} fill={seriesColour(0)}>
      <title>{`${kept}: ${formatPercent(coverage)} of the samples, ${formatPercent(accuracy)} correct`}</title>
    </circle>
  )
}

export function CoverageChart({ points }: { points: CoveragePoint[] }): ReactNode {
  return (
    <LineChart
      responsive
      className="threshold-chart"
      data={points}
      accessibilityLayer={false}
      margin={{ top: 8, right: 20 }}
    >
      <CartesianGrid stroke="var(--chart-grid)" vertical={false} />
      <XAxis
        dataKey="coverage"
        type="number"
        domain={[0, 1]}
        {...AXIS}
        tickFormatter={SHARE_AXIS.tickFormatter}
        height={22}
      />
      <YAxis {...SHARE_AXIS} />
      <Line
        dataKey="accuracy"
        stroke={seriesColour(0)}
        strokeWidth={2}
        dot={dot}
        activeDot={false}
        isAnimationActive={false}
      />
    </LineChart>
  )
}
