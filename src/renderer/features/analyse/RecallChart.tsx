import type { ReactNode } from 'react'
import { CartesianGrid, Line, LineChart, ReferenceDot, XAxis, YAxis } from 'recharts'
import { FEWEST_BOXES } from '../../../core/diagnosis/chart-text.ts'
import { BOX_SETS, type BoxSet, type RecallCurves, type RecallPoint } from '../../../core/diagnosis/sweep.ts'
import { formatPercent, runColour } from '../../ui/index.ts'
import { AXIS, SHARE_AXIS } from './axes.ts'

const DASHES: Record<BoxSet, string | undefined> = { raw: '2 3', nms: '7 4', candidates: undefined }

export type Targets = Exclude<keyof RecallPoint, 'threshold' | 'meanBoxes'>

/** A sample of a set's line, for the legend. */
export function SetLine({ set, runId }: { set: BoxSet; runId: number }): ReactNode {
  return (
    <svg width="24" height="8" aria-hidden="true">
      <path d="M0 4H24" stroke={runColour(runId)} strokeWidth="2" strokeDasharray={DASHES[set]} />
    </svg>
  )
}

interface Props {
  runId: number
  curves: RecallCurves
  otherId: number
  /** That run's, drawn thinner. */
  others: RecallCurves | undefined
  targets: Targets
  /** Of the chosen threshold in each curve. */
  index: number
  onPick(set: BoxSet, index: number): void
}

export function RecallChart({ runId, curves, otherId, others, targets, index, onPick }: Props): ReactNode {
  const isDrawn = (point: RecallPoint | undefined): point is RecallPoint =>
    point !== undefined && point[targets] !== null && (point.meanBoxes ?? 0) >= FEWEST_BOXES
  const most = Math.max(2, curves.raw[0]?.meanBoxes ?? 0, others?.raw[0]?.meanBoxes ?? 0)
  const ticks = Array.from(
    { length: Math.ceil(Math.log2(most / FEWEST_BOXES)) + 1 },
    (_, step) => FEWEST_BOXES * 2 ** step,
  )
  const line = { dataKey: targets, activeDot: false, isAnimationActive: false } as const
  return (
    <LineChart responsive className="recall-chart" accessibilityLayer={false} margin={{ top: 8, right: 16 }}>
      <CartesianGrid stroke="var(--chart-grid)" />
      <XAxis
        dataKey="meanBoxes"
        type="number"
        scale="log"
        ticks={ticks}
        height={40}
        {...AXIS}
        domain={[FEWEST_BOXES, ticks.at(-1) ?? most]}
        label={{ value: 'Mean boxes a sample, as the score threshold falls', position: 'insideBottom', ...AXIS.tick }}
      />
      <YAxis {...SHARE_AXIS} />
      {others &&
        BOX_SETS.map((set) => (
          <Line
            key={set}
            {...line}
            data={others[set].filter(isDrawn)}
            stroke={runColour(otherId)}
            strokeDasharray={DASHES[set]}
            dot={false}
          />
        ))}
      {BOX_SETS.map((set) => (
        <Line
          key={set}
          {...line}
          data={curves[set].filter(isDrawn)}
          stroke={runColour(runId)}
          strokeWidth={2}
          strokeDasharray={DASHES[set]}
          dot={({ cx, cy, index: at, payload }) => (
            // biome-ignore lint/a11y/noStaticElementInteractions: the slider and the table do the same by keyboard
            <circle key={at} className="chart-target" cx={cx} cy={cy} r={5} onClick={() => onPick(set, at)}>
              <title>{`${formatPercent(payload[targets])} at a threshold of ${payload.threshold}: open the missed samples`}</title>
            </circle>
          )}
        />
      ))}
      {BOX_SETS.map((set) => {
        const point = curves[set][index]
        return (
          isDrawn(point) && (
            <ReferenceDot
              key={set}
              className="chart-marker"
              x={point.meanBoxes ?? 0}
              y={point[targets] ?? 0}
              r={5}
              fill={runColour(runId)}
              stroke="var(--surface)"
            />
          )
        )
      })}
    </LineChart>
  )
}
