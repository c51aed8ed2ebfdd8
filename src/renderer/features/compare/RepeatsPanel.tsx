import type { ReactNode } from 'react'
import { type Repeats, repeatsSentence, spreadText } from '../../../core/comparison/repeats.ts'
import { Panel, Stat } from '../../ui/index.ts'

export function RepeatsPanel({ repeats }: { repeats: Repeats }): ReactNode {
  const { runs, splits, meanOverSplits } = repeats
  const bySplit = [...splits, { ...meanOverSplits, split: 'Mean over splits' }]
  return (
    <Panel
      title={`${runs.length} repeats`}
      description={`Mean accuracy (%) ± standard deviation of ${runs.map(({ name }) => name).join(', ')}`}
    >
      <div className="spreads">
        {[{ ...repeats, split: 'All' }, ...(splits.length > 1 ? bySplit : [])].map((spread) => (
          <Stat key={spread.split} label={spread.split ?? 'No split'} value={spreadText(spread)} />
        ))}
      </div>
      <p>{repeatsSentence(repeats)}</p>
    </Panel>
  )
}
