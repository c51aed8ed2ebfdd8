import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { SeriesReplies, SeriesReport } from '../../../contract/series.ts'
import { quotedOpening } from '../../../contract/series-text.ts'
import { pText, range, signedPoints } from '../../../core/scoring/figures.ts'
import { routes } from '../../routes.ts'
import { Badge, formatCount, formatPercent, Panel } from '../../ui/index.ts'

export function StepsTable({
  report,
  replies,
}: {
  report: SeriesReport
  replies: SeriesReplies | undefined
}): ReactNode {
  const { steps, best } = report
  const lastRunId = steps.at(-1)?.runId ?? 0
  const read = replies?.steps.some((step) => step.replies > 0) ? replies : undefined
  const headings = ['Correct', 'Accuracy', '95% interval', 'Against the last', 'Unreadable']
  const ofReplies = read ? ['Median words', ...read.openings.slice(0, 2).map(quotedOpening)] : []
  return (
    <Panel
      title="Each step"
      description="A step opens its analysis, and a difference its comparison with the last"
      flush
    >
      <table className="table">
        <thead>
          <tr>
            <th scope="col">Step</th>
            {[...headings, ...ofReplies].map((heading) => (
              <th key={heading} scope="col" className="number">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {steps.map(({ step, runId, correct, accuracy, interval, againstLast, unreadable }) => {
            const own = read?.steps.find((each) => each.step === step)
            return (
              <tr key={step}>
                <th scope="row">
                  <span className="row">
                    <Link href={routes.analyse(runId)}>{formatCount(step)}</Link>
                    {step === best && <Badge tone="good">Best</Badge>}
                  </span>
                </th>
                <td className="number">{formatCount(correct)}</td>
                <td className="number">{formatPercent(accuracy)}</td>
                <td className="number muted">{range(interval)}</td>
                <td className="number">
                  {againstLast?.difference != null && (
                    <Link href={routes.compare([runId, lastRunId])}>{signedPoints(againstLast.difference)}</Link>
                  )}
                  {againstLast?.adjustedPValue != null && (
                    <span className="muted small"> adjusted {pText(againstLast.adjustedPValue)}</span>
                  )}
                </td>
                <td className="number">{formatCount(unreadable)}</td>
                {ofReplies.map((heading, at) => (
                  <td key={heading} className="number">
                    {formatCount(at === 0 ? own?.medianWords : own?.openings[at - 1])}
                  </td>
                ))}
              </tr>
            )
          })}
        </tbody>
      </table>
    </Panel>
  )
}
