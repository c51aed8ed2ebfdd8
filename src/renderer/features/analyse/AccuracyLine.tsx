import type { ReactNode } from 'react'
import { CartesianGrid, type DotItemDotProps, Line, LineChart, XAxis, YAxis } from 'recharts'
import { AXIS, SHARE_AXIS } from './axes.ts'

interface Props {
  points: { accuracy: number | null }[]
  colour: string
  /** The field of a point that runs from 0 to 1, left to right. */
  along: string
  formatTick?(value: number): string
  /** Room for the last tick's label. */
  rightMargin: number
  dot(props: DotItemDotProps): ReactNode
  /** Drawn behind the line. */
  children?: ReactNode
}

export function AccuracyLine({ points, colour, along, formatTick, rightMargin, dot, children }: Props): ReactNode {
  return (
    <LineChart
      responsive
      className="threshold-chart"
      data={points}
      accessibilityLayer={false}
      margin={{ top: 8, right: rightMargin }}
    >
      <CartesianGrid stroke="var(--chart-grid)" vertical={false} />
      <XAxis dataKey={along} type="number" domain={[0, 1]} {...AXIS} tickFormatter={formatTick} height={22} />
      <YAxis {...SHARE_AXIS} />
      {children}
      <Line dataKey="accuracy" stroke={colour} strokeWidth={2} dot={dot} activeDot={false} isAnimationActive={false} />
    </LineChart>
  )
}
