import type { ReactNode } from 'react'
import type { DotItemDotProps } from 'recharts'
import type { CoveragePoint } from '../../../core/scoring/confidence.ts'
import { formatPercent, runColour } from '../../ui/index.ts'
import { AccuracyLine } from './AccuracyLine.tsx'
import { SHARE_AXIS } from './axes.ts'

function dot({ cx, cy, stroke, payload: { coverage, accuracy, minScore } }: DotItemDotProps): ReactNode {
  const kept =
    minScore === null ? 'With those that have no score' : `Scores of ${Number(minScore.toPrecision(3))} or more`
  return (
    <circle key={coverage} cx={cx} cy={cy} r={2.5} fill={stroke}>
      <title>{`${kept}: ${formatPercent(coverage)} of the samples, ${formatPercent(accuracy)} correct`}</title>
    </circle>
  )
}

export function CoverageChart({ runId, points }: { runId: number; points: CoveragePoint[] }): ReactNode {
  return (
    <AccuracyLine
      points={points}
      colour={runColour(runId)}
      along="coverage"
      formatTick={SHARE_AXIS.tickFormatter}
      rightMargin={20}
      dot={dot}
    />
  )
}
