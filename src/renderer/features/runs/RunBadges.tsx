import { Check, Clock, Eye, Pause, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import type { RunSummary } from '../../../contract/runs.ts'
import { Badge } from '../../ui/index.ts'

const STATES = {
  running: { tone: 'accent', icon: Play, text: 'Running' },
  waiting: { tone: 'neutral', icon: Clock, text: 'Waiting' },
  paused: { tone: 'warning', icon: Pause, text: 'Paused' },
  done: { tone: 'good', icon: Check, text: 'Done' },
} as const

export function RunBadges({ run, isWaiting }: { run: RunSummary; isWaiting?: boolean }): ReactNode {
  const { tone, icon, text } = STATES[isWaiting ? 'waiting' : run.status]
  return (
    <>
      <Badge tone={tone} icon={icon}>
        {text}
      </Badge>
      {run.oracle && (
        <Badge tone="warning" icon={Eye} title="It uses the true box, so it is a diagnosis and not a result.">
          Oracle: {run.oracle}
        </Badge>
      )}
    </>
  )
}
