import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { ReviewSet, SetComparison } from '../../../contract/review-sets.ts'
import { range, signedPoints } from '../../../core/scoring/figures.ts'
import { api, orpc } from '../../api.ts'
import { Loaded, Panel, Select } from '../../ui/index.ts'
import { TablesButton } from '../publish/TablesButton.tsx'
import { RunSwatch } from '../runs/RunSwatch.tsx'
import { ShareCell } from './SetReport.tsx'

export function SetComparisonPanel({ set, others }: { set: ReviewSet; others: ReviewSet[] }): ReactNode {
  const [otherId, setOtherId] = useState(0)
  const input = { setId: set.id, otherId }
  const comparison = useQuery(orpc.reviewSets.compare.queryOptions({ input, enabled: otherId > 0 }))
  const actions = (
    <>
      <Select
        label="Other set"
        hideLabel
        className="set-picker"
        placeholder="Choose a set"
        options={others.map(({ id, name, runName }) => ({ id, label: name, description: runName }))}
        value={otherId || null}
        onChange={setOtherId}
      />
      {otherId > 0 && (
        <TablesButton title="The two sets" load={(format) => api.reviewSets.tables({ ...input, format })} />
      )}
    </>
  )
  return (
    <Panel
      title="Against another set"
      description="Each share is of its own set, so a run with fewer failures can have the larger share."
      actions={actions}
    >
      {otherId > 0 && <Loaded query={comparison}>{(loaded) => <Differences {...loaded} />}</Loaded>}
    </Panel>
  )
}

function Differences({ sets, tags }: SetComparison): ReactNode {
  return (
    <>
      <table className="table share-table">
        <thead>
          <tr>
            <th>Tag</th>
            {sets.map(({ set }) => (
              <th key={set.id} className="number" title={set.runName}>
                <RunSwatch runId={set.runId} /> {set.name}
              </th>
            ))}
            <th className="number">Difference in points</th>
          </tr>
        </thead>
        <tbody>
          {tags.map(({ name, shares, difference, interval }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <ShareCell {...shares[0]} />
              <ShareCell {...shares[1]} />
              <td className="number">
                {difference === null ? '–' : signedPoints(difference)}{' '}
                {interval && <span className="muted small">({range(interval, signedPoints)})</span>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {sets[1].caveats.length > 0 && (
        <p className="small caution">
          {sets[1].set.name}: {sets[1].caveats.join(' ')}
        </p>
      )}
    </>
  )
}
