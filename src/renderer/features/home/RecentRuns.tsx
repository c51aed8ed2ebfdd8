import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { RunSummary } from '../../../contract/runs.ts'
import { routes } from '../../routes.ts'
import { formatCount, formatPercent, LinkButton, Panel } from '../../ui/index.ts'
import { RunBadges } from '../runs/RunBadges.tsx'
import { RunSwatch } from '../runs/RunSwatch.tsx'
import { methodInWords } from '../runs/run-text.ts'

const SHOWN = 5

export function RecentRuns({ runs }: { runs: readonly RunSummary[] }): ReactNode {
  return (
    <Panel
      title="Recent runs"
      flush
      actions={
        <>
          <LinkButton href={routes.runs()}>All runs</LinkButton>
          <LinkButton variant="primary" icon={Plus} href={routes.newRun()}>
            New run
          </LinkButton>
        </>
      }
    >
      <table className="table recent-runs">
        <thead>
          <tr>
            <th>Run</th>
            <th>Method</th>
            <th className="number">Samples</th>
            <th className="number">Accuracy</th>
            <th className="number">Failures</th>
          </tr>
        </thead>
        <tbody>
          {runs.slice(0, SHOWN).map((run) => {
            const { id, name, status, finished, total, scored, correct } = run
            const filter = { dataset: run.datasetId, run: id }
            return (
              <tr key={id}>
                <th scope="row">
                  <div className="row">
                    <RunSwatch runId={id} />
                    <Link className="truncate" title={name} href={routes.browse(filter)}>
                      {name}
                    </Link>
                    <RunBadges run={run} />
                  </div>
                </th>
                <td className="muted truncate">{methodInWords(run)}</td>
                <td className="number">
                  {status !== 'done' && `${formatCount(finished)} of `}
                  {formatCount(total)}
                </td>
                <td className="number">{formatPercent(run.failed ? null : run.accuracy)}</td>
                <td className="number">
                  {scored > correct ? (
                    <Link href={routes.browse({ ...filter, verdict: ['wrong'] })}>
                      Review {formatCount(scored - correct)}
                    </Link>
                  ) : (
                    '–'
                  )}
                </td>
              </tr>
            )
          })}
        </tbody>
      </table>
    </Panel>
  )
}
