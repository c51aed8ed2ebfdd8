import type { ReactNode } from 'react'
import { Link, useLocation } from 'wouter'
import type { Comparison } from '../../../contract/compare.ts'
import { CELLS, type Cell } from '../../../core/comparison/pair.ts'
import { NO_FIGURE, pText, range, signedPoints } from '../../../core/scoring/figures.ts'
import { formatCount, Panel, Select, Stat } from '../../ui/index.ts'
import { CaveatBadges } from '../runs/Caveats.tsx'
import { SampleSize } from '../runs/SampleSize.tsx'
import { comparisonAt, type Focus } from './address.ts'
import { letterOf } from './RunName.tsx'

export function cellName(cell: Cell, a: string, b: string): string {
  return { bothCorrect: 'Both right', onlyA: `Only ${a}`, onlyB: `Only ${b}`, neither: 'Neither' }[cell]
}

export function PairPanel({
  comparison: { runs, pairs, chosenBy },
  focus,
}: {
  comparison: Comparison
  focus: Focus
}): ReactNode {
  const [, navigate] = useLocation()
  const runIds = runs.map(({ id }) => id)
  const placeOf = (name: string): number => runs.findIndex((run) => run.name === name)
  const placed = pairs.map((pair) => {
    const [first, second] = [placeOf(pair.a), placeOf(pair.b)]
    return { pair, a: letterOf(first), b: letterOf(second), ids: { a: runIds[first] ?? 0, b: runIds[second] ?? 0 } }
  })
  const chosen = placed.find(({ ids }) => ids.a === focus.a && ids.b === focus.b)
  if (!chosen) return null
  const { pair, a, b } = chosen
  const oracles = runs
    .filter(({ id }) => id === focus.a || id === focus.b)
    .flatMap(({ caveats }) => caveats.filter(({ label }) => label === 'oracle'))
  const picker = placed.length > 1 && (
    <Select
      label="Pair"
      hideLabel
      options={placed.map(({ a, b, pair }, id) => ({
        id,
        label: `${a} and ${b}`,
        description: `${pair.a}, ${pair.b}`,
      }))}
      value={placed.indexOf(chosen)}
      onChange={(id) => navigate(comparisonAt(runIds, { ...focus, ...placed[id]?.ids }), { replace: true })}
    />
  )
  return (
    <Panel title={`${a} against ${b}`} description="Paired, and clustered by image" actions={picker}>
      <div className="paired">
        <div className="paired-cells">
          {CELLS.map((cell) => (
            <Link
              key={cell}
              replace
              href={comparisonAt(runIds, { ...focus, list: cell })}
              aria-current={focus.list === cell}
            >
              <span className="small">{cellName(cell, a, b)}</span>{' '}
              <span className="stat-value number">{formatCount(pair[cell])}</span>
            </Link>
          ))}
        </div>
        {pair.errors > 0 && chosenBy.length === 0 ? (
          <p className="muted">No difference and no p-value while there are errors.</p>
        ) : chosenBy.length > 0 ? (
          <p className="muted">
            No difference and no p-value: the results of {chosenBy.join(' and ')} chose these samples.
          </p>
        ) : (
          <Stat
            label={`${a} minus ${b}, in points`}
            value={pair.difference === null ? NO_FIGURE : signedPoints(pair.difference)}
            detail={
              pair.pValue !== null && (
                <>
                  95%: {range(pair.interval, signedPoints)}
                  <br />
                  {pText(pair.pValue)}
                </>
              )
            }
          />
        )}
      </div>
      <p>
        {!pair.trial && pair.sentence} <CaveatBadges caveats={oracles.slice(0, 1)} />
      </p>
      {!!pair.variance && <SampleSize variance={pair.variance} />}
    </Panel>
  )
}
