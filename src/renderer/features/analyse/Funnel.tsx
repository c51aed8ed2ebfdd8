import { useQuery } from '@tanstack/react-query'
import { Eye } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { funnelChart } from '../../../charts/funnel-chart.ts'
import type { Report } from '../../../contract/analysis.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { type Diagnosis, diagnosisSentence } from '../../../core/diagnosis/diagnosis.ts'
import { traitsOf } from '../../../core/methods/traits.ts'
import { orpc } from '../../api.ts'
import { Button, formatCount, Panel } from '../../ui/index.ts'
import { ChartView } from '../charts/ChartView.tsx'
import { RunFigureButton } from '../publish/FigureButton.tsx'
import { ExperimentDialog } from '../runs/experiments/ExperimentDialog.tsx'
import { UnfinishedRun } from './UnfinishedRun.tsx'

interface Props {
  report: Report
  /** Undefined while it loads. */
  diagnosis: Diagnosis | null | undefined
  runs: RunSummary[]
}

export function Funnel({ report, diagnosis, runs }: Props): ReactNode {
  const { id, oracle } = report
  const [isAsking, setAsking] = useState(false)
  const record = useQuery(orpc.runs.get.queryOptions({ input: { runId: id } })).data?.record
  const chart = funnelChart(report, diagnosis)
  const method = traitsOf(report)
  const wrongPicks = report.blame['wrong-pick'] ?? 0
  const oracleRun = runs.find((run) => run.id === diagnosis?.oracleRunId)
  const isDue = diagnosis === null || (diagnosis && diagnosis.unsettled > 0 && oracleRun?.status === 'done')
  return (
    <Panel title={chart.title} description={chart.description} actions={<RunFigureButton run={report} kind="funnel" />}>
      <ChartView chart={chart} />
      {diagnosis && <p className="muted">{diagnosisSentence(diagnosis)}</p>}
      {oracleRun && <UnfinishedRun run={oracleRun} />}
      {wrongPicks > 0 && method.stages.includes('describe') && !oracle && isDue && (
        <div className="row">
          <p className="muted small grow">
            Bad description, or bad reasoning? Ask the selector again, with the query as the target's description. This
            uses the truth, so it is a diagnosis and not a result.
          </p>
          <Button icon={Eye} onPress={() => setAsking(true)}>
            Rerun {formatCount(wrongPicks)} with the oracle…
          </Button>
        </div>
      )}
      {isAsking && record && (
        <ExperimentDialog preset="diagnose" runId={id} record={record} onClose={() => setAsking(false)} />
      )}
      {wrongPicks > 0 && method.chooser === 'evidence' && (
        <p className="muted small">
          The evidence method writes no descriptions, so no oracle can split its wrong picks. A trace shows which term
          decided each one.
        </p>
      )}
    </Panel>
  )
}
