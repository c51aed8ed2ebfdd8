import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { Report } from '../../../contract/analysis.ts'
import { MOST_RUNS } from '../../../contract/compare.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import { repeatsSentence } from '../../../core/comparison/repeats.ts'
import { traitsOf } from '../../../core/methods/traits.ts'
import { roughly } from '../../../core/scoring/figures.ts'
import { routes } from '../../routes.ts'
import { formatCount, formatPercent, Panel } from '../../ui/index.ts'

type Count = [label: string, count: number, among: number, filter: SampleFilter]

export function Behaviour({ report }: { report: Report }): ReactNode {
  const { id, finished, reasoning, repeats, method } = report
  const counts: Count[] = [
    ['Rejections', report.rejections, finished, { outcome: ['rejected'] }],
    ['Unreadable replies', report.unreadable, finished, { outcome: ['unreadable'] }],
    ['Errors', report.errors, finished, { outcome: ['error'] }],
  ]
  if (reasoning)
    counts.push(['Replies with no reasoning', reasoning.withoutSteps, reasoning.replies, { reasoning: false }])
  const shown = counts.filter(([, count]) => count > 0)
  if (shown.length === 0 && !reasoning && !repeats) return null
  return (
    <Panel title="How it answered" description="Rejections, unreadable replies and errors stay in the denominator">
      <table className="table tight-table">
        <tbody>
          {shown.map(([label, count, among, filter]) => (
            <tr key={label}>
              <th scope="row">
                <Link href={routes.browse({ run: id, ...filter })}>{label}</Link>
              </th>
              <td className="number">{formatPercent(count / among, 2)}</td>
              <td className="number muted">
                {formatCount(count)} of {formatCount(among)}
              </td>
            </tr>
          ))}
          {reasoning && (
            <tr>
              <th scope="row">Mean reasoning steps</th>
              <td className="number">{roughly(reasoning.meanSteps)}</td>
              <td />
            </tr>
          )}
        </tbody>
      </table>
      {repeats && (
        <p>
          {repeatsSentence(repeats)}{' '}
          <Link href={routes.compare(repeats.runs.slice(0, MOST_RUNS).map((run) => run.id))}>Compare the repeats</Link>
        </p>
      )}
      {!repeats && method && traitsOf({ method }).chooser === 'model' && (
        <p className="muted small">For the mean and deviation across runs, choose Experiments, then Three repeats.</p>
      )}
    </Panel>
  )
}
