import type { ReactNode } from 'react'
import { type DotItemDotProps, ReferenceLine } from 'recharts'
import { Link } from 'wouter'
import type { Breakdown } from '../../../contract/analysis.ts'
import { STANDARD_RULE } from '../../../core/scoring/score.ts'
import { routes } from '../../routes.ts'
import { formatPercent, runColour } from '../../ui/index.ts'
import { AccuracyLine } from './AccuracyLine.tsx'

export function ThresholdChart({ runId, points }: { runId: number; points: Breakdown['byThreshold'] }): ReactNode {
  const dot = ({ cx, cy, payload: { threshold, accuracy } }: DotItemDotProps): ReactNode => {
    const label = `${formatPercent(accuracy)} above IoU ${threshold}`
    const href = routes.browse({ run: runId, iouMin: threshold, sort: 'iou-ascending' })
    return (
      <Link key={threshold} className="chart-point" href={href} aria-label={label}>
        <title>{label}</title>
        <circle cx={cx} cy={cy} r={3.5} fill={runColour(runId)} />
      </Link>
    )
  }
  return (
    <AccuracyLine points={points} colour={runColour(runId)} along="threshold" rightMargin={12} dot={dot}>
      <ReferenceLine x={STANDARD_RULE.threshold} stroke="var(--border-strong)" strokeDasharray="4 3" />
    </AccuracyLine>
  )
}
