import { ArrowDown, ArrowUp } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { RunSummary } from '../../../../contract/runs.ts'
import { COLUMNS, type Entry, type Order, sorted } from './entries.ts'
import { RunRow } from './RunRow.tsx'
import { SeriesRow } from './SeriesRow.tsx'

interface Props {
  entries: readonly Entry[]
  /** The runs that wait for their turn in the demo. */
  demoIds: readonly number[]
  tickedIds: readonly number[]
  onTick(ids: number[]): void
  onStartFrom(run: RunSummary): void
}

export function RunsTable({ entries, demoIds, tickedIds, onTick, onStartFrom }: Props): ReactNode {
  const [order, setOrder] = useState<Order>({ column: 'made', isDescending: true })
  const Arrow = order.isDescending ? ArrowDown : ArrowUp

  const heading = (column: Order['column']): ReactNode => {
    const { label, isNumber } = COLUMNS[column]
    const isOwn = order.column === column
    return (
      <th
        key={column}
        scope="col"
        className={isNumber ? 'number' : undefined}
        aria-sort={isOwn ? (order.isDescending ? 'descending' : 'ascending') : undefined}
      >
        <button
          type="button"
          onClick={() => setOrder({ column, isDescending: isOwn ? !order.isDescending : isNumber })}
        >
          {label}
          {isOwn && <Arrow aria-hidden />}
        </button>
      </th>
    )
  }
  const rowOf = (run: RunSummary, dataset: string): ReactNode => (
    <RunRow
      key={run.id}
      run={run}
      dataset={dataset}
      isWaiting={run.status === 'paused' && demoIds.includes(run.id)}
      isTicked={tickedIds.includes(run.id)}
      onTick={(isTicked) => onTick(isTicked ? [...tickedIds, run.id] : tickedIds.filter((id) => id !== run.id))}
      onStartFrom={() => onStartFrom(run)}
    />
  )

  return (
    <div className="panel runs-panel">
      <table className="table runs-table" aria-label="Runs">
        <thead>
          <tr>
            <td />
            {(Object.keys(COLUMNS) as Order['column'][]).map(heading)}
            <td />
          </tr>
        </thead>
        {sorted(entries, order).map((entry) =>
          entry.checkpoints ? (
            <SeriesRow key={entry.key} entry={entry}>
              {entry.checkpoints.map((run) => rowOf(run, entry.dataset))}
            </SeriesRow>
          ) : (
            rowOf(entry.run, entry.dataset)
          ),
        )}
      </table>
    </div>
  )
}
