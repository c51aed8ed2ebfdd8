import type { LineChart, Point } from '../contract/charts.ts'
import type { RecallTargets } from '../contract/figures.ts'
import { coloursOfRun } from '../core/colours.ts'
import { BOX_SETS, type BoxSet, type RecallCurves } from '../core/diagnosis/sweep.ts'
import { formatPercent } from '../core/format.ts'

export const RECALL_TITLE = 'Candidate recall against box count'
export const BOX_SET_NAMES: Record<BoxSet, string> = { raw: 'Raw boxes', nms: 'After NMS', candidates: 'Candidates' }

const TARGET_TEXT = { recall: '', under5: ', targets under 5%', under20: ', targets under 20%' }
/** The axis of box counts is logarithmic, and starts here. */
const FEWEST_BOXES = 0.5

export interface SweptRun {
  id: number
  name: string
  curves: RecallCurves
  /** The score threshold to mark. Its points can then be picked, by the key "set threshold". */
  chosen?: number
}

export function recallChart(runs: readonly SweptRun[], targets: RecallTargets): LineChart {
  return {
    kind: 'lines',
    title: RECALL_TITLE + TARGET_TEXT[targets],
    x: { label: 'Mean boxes a sample, as the score threshold falls', scale: 'log' },
    axis: 'Recall',
    lines: runs.flatMap(({ id, name, curves, chosen }) =>
      BOX_SETS.toReversed().map((set) => ({
        label: runs.length > 1 ? `${BOX_SET_NAMES[set]}, ${name}` : BOX_SET_NAMES[set],
        colour: coloursOfRun(id),
        points: curves[set].flatMap(({ threshold, meanBoxes: x, [targets]: y }): Point | [] => {
          if (x === null || x < FEWEST_BOXES || y === null) return []
          if (chosen === undefined) return { x, y }
          const hint = `${formatPercent(y)} at a threshold of ${threshold}: open the missed samples`
          return { x, y, hint, key: `${set} ${threshold}`, isChosen: threshold === chosen }
        }),
      })),
    ),
  }
}
