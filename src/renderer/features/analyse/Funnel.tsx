import { useQuery } from '@tanstack/react-query'
import { Eye } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import { hasOwnSteps, type Report } from '../../../contract/analysis.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { type Diagnosis, diagnosisSentence } from '../../../core/diagnosis/diagnosis.ts'
import { type FunnelStep, funnelOf } from '../../../core/diagnosis/funnel.ts'
import { traitsOf } from '../../../core/methods/traits.ts'
import { points } from '../../../core/scoring/figures.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { BLAME_TEXT, Button, blameColour, formatCount, Panel, plural } from '../../ui/index.ts'
import { RunFigureButton } from '../publish/FigureButton.tsx'
import { ExperimentDialog } from '../runs/experiments/ExperimentDialog.tsx'
import { stretch } from './RateBar.tsx'
import { UnfinishedRun } from './UnfinishedRun.tsx'

function lookOf(
  { kind, label, blame, isMended }: FunnelStep,
  place: number,
  oracleRunId?: number,
): { colour: string; filter: SampleFilter } {
  if (place === 0) return { colour: 'var(--border-strong)', filter: { verdict: ['correct', 'wrong'] } }
  if (kind === 'level') return { colour: 'var(--correct)', filter: { verdict: ['correct'] } }
  if (!blame) return { colour: blameColour('wrong-pick'), filter: { lostAt: [label] } }
  const part: SampleFilter = kind === 'part' ? { versus: oracleRunId, cell: [isMended ? 'only-other' : 'neither'] } : {}
  return { colour: blameColour(blame), filter: { blame: [blame], ...part } }
}

interface Props {
  report: Report
  /** Undefined while it loads. */
  diagnosis: Diagnosis | null | undefined
  runs: RunSummary[]
}

export function Funnel({ report, diagnosis, runs }: Props): ReactNode {
  const { id, scored, oracle } = report
  const [isAsking, setAsking] = useState(false)
  const record = useQuery(orpc.runs.get.queryOptions({ input: { runId: id } })).data?.record
  const steps = funnelOf(report, hasOwnSteps(report), diagnosis).map((step, place) => ({
    ...step,
    ...lookOf(step, place, diagnosis?.oracleRunId),
  }))
  const method = traitsOf(report)
  const wrongPicks = report.blame['wrong-pick'] ?? 0
  const oracleRun = runs.find((run) => run.id === diagnosis?.oracleRunId)
  const isDue = diagnosis === null || (diagnosis && diagnosis.unsettled > 0 && oracleRun?.status === 'done')
  return (
    <Panel
      title="Where the targets were lost"
      description="From all samples to the correct ones, in accuracy points"
      actions={<RunFigureButton run={report} kind="funnel" />}
    >
      <div className="bars">
        {steps.map(({ label, blame, from, to, colour, filter, kind }) => (
          <Link
            key={label}
            className={`bar-row funnel-${kind}`}
            title={blame && kind === 'loss' ? BLAME_TEXT[blame].meaning : undefined}
            href={routes.browse({ run: id, ...filter })}
          >
            <span className="truncate">{label}</span>
            <span className="bar-track" aria-hidden>
              <span className="bar-fill" style={{ ...stretch(to / scored, from / scored), background: colour }} />
            </span>
            <span className="number">
              {points(((kind === 'level' ? 1 : -1) * (from - to)) / scored).replace('-', '−')}
            </span>
            <span className="number muted small">{plural(from - to, 'sample')}</span>
          </Link>
        ))}
      </div>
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
