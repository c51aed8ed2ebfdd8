import type { ReactNode } from 'react'
import { CartesianGrid, type DotItemDotProps, Line, LineChart, ReferenceLine, XAxis, YAxis } from 'recharts'
import { Link } from 'wouter'
import type { Breakdown } from '../../../contract/analysis.ts'
import { STANDARD_RULE } from '../../../core/analysis/score.ts'
import { routes } from '../../routes.ts'
import { formatPercent, seriesColour } from '../../ui/index.ts'
import { AXIS, SHARE_AXIS } from './axes.ts'

export function ThresholdChart({ runId, points }: { runId: number; points: Breakdown['byThreshold'] }): ReactNode {
  const dot = ({ cx, cy, payload: { threshold, accuracy } }: DotItemDotProps): ReactNode => {
    const label = `${formatPercent(accuracy)} above IoU ${threshold}`
    const href = routes.browse({ run: runId, iouMin: threshold, sort: 'iou-ascending' })
    return (
      <Link key={threshold} className="chart-point" href={href} aria-label={label}>
        <title>{label}</title>
        <circle cx={cx} cy={cy} r={3.5} fill={seriesColour(0)} />
      </Link>
    )
  }
  return (
    <LineChart
      responsive
      className="threshold-chart"
      data={points}
      accessibilityLayer={false}
      margin={{ top: 8, right: 12 }}
    >
      <CartesianGrid stroke="var(--chart-grid)" vertical={false} />
      <XAxis dataKey="threshold" type="number" domain={[0, 1]} {...AXIS} height={22} />
      <YAxis {...SHARE_AXIS} />
      <ReferenceLine x={STANDARD_RULE.threshold} stroke="var(--border-strong)" strokeDasharray="4 3" />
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
