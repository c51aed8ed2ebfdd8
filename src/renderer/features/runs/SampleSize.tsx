import { type ReactNode, useState } from 'react'
import {
  DEFAULT_DIFFERENCE,
  inPoints,
  POWER_ASSUMPTION,
  samplesNeeded,
  visibleSentence,
} from '../../../core/comparison/sample-size.ts'
import { Button, formatCount, plural, Select } from '../../ui/index.ts'
import './runs.css'

const DIFFERENCES = [0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2].map((id) => ({ id, label: inPoints(id) }))

interface Props {
  /** Of the run that is being set up. */
  samples?: number | undefined
  /** Of a sample's lead, where a comparison has measured it. */
  variance?: number
  onSubset?(size: number): void
}

/** How many samples it takes to see a difference of the user's choice. */
export function SampleSize({ samples, variance, onSubset }: Props): ReactNode {
  const [difference, setDifference] = useState(DEFAULT_DIFFERENCE)
  const needed = samplesNeeded(difference, variance)
  return (
    <div className="sample-size small">
      <div className="row wrap">
        To see
        <Select label="Difference" hideLabel options={DIFFERENCES} value={difference} onChange={setDifference} />
        takes about {plural(needed, 'sample')}.
        {onSubset && samples !== undefined && needed < samples && (
          <Button size="small" onPress={() => onSubset(needed)}>
            Run a random {formatCount(needed)}
          </Button>
        )}
      </div>
      <p className="muted">
        {variance === undefined ? POWER_ASSUMPTION : 'That is four times in five at p < 0.05, at the spread seen here.'}{' '}
        {samples !== undefined && visibleSentence(samples)}
      </p>
    </div>
  )
}
