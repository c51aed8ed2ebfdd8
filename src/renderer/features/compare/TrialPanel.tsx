import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { Comparison } from '../../../contract/compare.ts'
import type { Pair } from '../../../core/comparison/pair.ts'
import { netChange } from '../../../core/comparison/trial.ts'
import { NO_FIGURE, range, signedPoints } from '../../../core/scoring/figures.ts'
import { formatCount, Panel, Stat } from '../../ui/index.ts'
import { FullRunButton } from '../runs/trial/FullRunButton.tsx'
import { comparisonAt } from './address.ts'

/** What a trial mended and broke, and what that comes to on the whole run. Nothing for any other pair. */
export function TrialPanel({ runs, pair }: { runs: Comparison['runs']; pair: Pair }): ReactNode {
  const { trial, projected, sentence } = pair
  if (!trial) return null
  const idOf = (name: string): number => runs.find((run) => run.name === name)?.id ?? 0
  const listed = (count: number, rightRun: string): ReactNode => {
    const focus = {
      a: idOf(pair.a),
      b: idOf(pair.b),
      filter: {},
      list: rightRun === pair.a ? 'onlyA' : 'onlyB',
    } as const
    return (
      <Link
        replace
        href={comparisonAt(
          runs.map(({ id }) => id),
          focus,
        )}
      >
        {formatCount(count)}
      </Link>
    )
  }
  const parts = [
    [decodeURIComponent(trial.filter) || 'Filtered', trial.filtered],
    ['Control', trial.control],
  ] as const
  return (
    <Panel
      title={`Trial: ${trial.name}`}
      description="Each part is weighted by the samples that it stands for"
      actions={trial.isFinished && trial.errors === 0 && <FullRunButton trialId={idOf(trial.name)} />}
    >
      <div className="trial">
        <Stat
          label="Projected on the whole run, in points"
          value={projected ? signedPoints(projected.difference) : NO_FIGURE}
          detail={projected && `95%: ${range(projected.interval, signedPoints)}`}
        />
        <Stat label="Mended" value={listed(trial.mended, trial.name)} />
        <Stat label="Broke" value={listed(trial.broke, trial.base)} />
        <table className="table tight-table">
          <thead>
            <tr>
              <td />
              {['Samples', 'Mended', 'Broke', 'Points'].map((heading) => (
                <th key={heading} scope="col" className="number">
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {parts.map(([label, part]) => (
              <tr key={label}>
                <th scope="row">{label}</th>
                <td className="number">
                  {formatCount(part.drawn)} of {formatCount(part.standsFor)}
                </td>
                <td className="number">{formatCount(part.mended)}</td>
                <td className="number">{formatCount(part.broke)}</td>
                <td className="number">{netChange(part)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p>{sentence}</p>
    </Panel>
  )
}
