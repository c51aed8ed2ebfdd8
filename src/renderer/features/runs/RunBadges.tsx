import { Check, Clock, Eye, History, Pause, Play, Stethoscope, TestTubeDiagonal, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { RunSummary } from '../../../contract/runs.ts'
import { Badge, formatPercent } from '../../ui/index.ts'
import { CaveatBadges } from './Caveats.tsx'

const STATES = {
  running: { tone: 'accent', icon: Play, text: 'Running' },
  pausing: { tone: 'accent', icon: Clock, text: 'Pausing' },
  waiting: { tone: 'neutral', icon: Clock, text: 'Waiting' },
  paused: { tone: 'warning', icon: Pause, text: 'Paused' },
  done: { tone: 'good', icon: Check, text: 'Done' },
  failed: { tone: 'bad', icon: X, text: 'Failed' },
} as const

interface Props {
  run: RunSummary
  isWaiting?: boolean
  /** In a list where most runs are done, only the other states are worth a badge. */
  hidesDone?: boolean
}

export function RunBadges({ run, isWaiting, hidesDone }: Props): ReactNode {
  const state = isWaiting ? 'waiting' : run.isPausing ? 'pausing' : run.failed ? 'failed' : run.status
  const { tone, icon, text } = STATES[state]
  return (
    <>
      {!(hidesDone && state === 'done') && (
        <Badge tone={tone} icon={icon}>
          {text}
        </Badge>
      )}
      {run.probed?.isRunning && (
        <Badge tone="accent" icon={Stethoscope}>
          Probing {formatPercent(run.probed.finished / run.probed.total, 0)}
        </Badge>
      )}
      {(run.trial || run.chosenBy) && (
        <Badge tone="warning" icon={TestTubeDiagonal} title="Its accuracy on these samples does not hold for others.">
          {run.trial ? 'Trial' : 'Chosen samples'}
        </Badge>
      )}
      {run.retiredMethod && (
        <Badge icon={History} title={`It was made by ${run.retiredMethod}, which no longer runs.`}>
          Earlier method
        </Badge>
      )}
      <CaveatBadges caveats={run.labels} />
      {run.oracle && (
        <Badge tone="warning" icon={Eye} title="It uses the ground-truth box, so it is a diagnosis and not a result.">
          Oracle: {run.oracle}
        </Badge>
      )}
    </>
  )
}
