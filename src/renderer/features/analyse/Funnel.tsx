import { useMutation } from '@tanstack/react-query'
import { Eye } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { hasOwnSteps, type Report } from '../../../contract/analysis.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { type Diagnosis, diagnosisSentence } from '../../../core/analysis/diagnosis.ts'
import { points } from '../../../core/analysis/figures.ts'
import { BLAMES } from '../../../core/analysis/score.ts'
import { methodNamed } from '../../../core/methods/index.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { BLAME_TEXT, Button, blameColour, formatCount, Panel, plural } from '../../ui/index.ts'
import { stretch } from './RateBar.tsx'
import { UnfinishedRun } from './UnfinishedRun.tsx'

interface Step {
  label: string
  meaning?: string
  /** The samples left before and after the step. */
  from: number
  to: number
  colour: string
  filter: SampleFilter
  kind: 'level' | 'loss' | 'part'
}

function lossesAtSteps({ scored, lostAt }: Report): Step[] {
  let left = scored
  return Object.entries(lostAt).map(([label, count]) => {
    const from = left
    left -= count
    return { label, from, to: left, colour: blameColour('wrong-pick'), filter: { lostAt: [label] }, kind: 'loss' }
  })
}

function stepsOf(report: Report, diagnosis: Diagnosis | null | undefined): Step[] {
  const { scored, correct, blame } = report
  let left = scored
  const losses = BLAMES.flatMap((name): Step[] => {
    const [from, count] = [left, blame[name] ?? 0]
    left -= count
    const loss = { ...BLAME_TEXT[name], from, to: left, colour: blameColour(name), filter: { blame: [name] } }
    if (count === 0) return []
    if (name !== 'wrong-pick' || !diagnosis) return [{ ...loss, kind: 'loss' }]
    const { badDescription, badReasoning, oracleRunId } = diagnosis
    const part = (label: string, start: number, size: number, cell: 'only-other' | 'neither'): Step => ({
      label,
      from: start,
      to: start - size,
      colour: loss.colour,
      kind: 'part',
      filter: { blame: [name], versus: oracleRunId, cell: [cell] },
    })
    return [
      { ...loss, kind: 'loss' },
      part('Bad description', from, badDescription, 'only-other'),
      part('Bad reasoning', from - badDescription, badReasoning, 'neither'),
    ]
  })
  const level = { to: 0, kind: 'level' } as const
  return [
    {
      ...level,
      label: 'All samples',
      from: scored,
      colour: 'var(--border-strong)',
      filter: { verdict: ['correct', 'wrong'] },
    },
    ...(hasOwnSteps(report) ? lossesAtSteps(report) : losses),
    { ...level, label: 'Correct', from: correct, colour: 'var(--correct)', filter: { verdict: ['correct'] } },
  ]
}

interface Props {
  report: Report
  /** Undefined while it loads. */
  diagnosis: Diagnosis | null | undefined
  runs: RunSummary[]
}

export function Funnel({ report, diagnosis, runs }: Props): ReactNode {
  const start = useMutation(orpc.analysis.startExperiment.mutationOptions())
  const { id, scored, oracle } = report
  const method = report.method === null ? null : methodNamed(report.method)
  const wrongPicks = report.blame['wrong-pick'] ?? 0
  const oracleRun = runs.find((run) => run.id === diagnosis?.oracleRunId)
  const isDue = diagnosis === null || (diagnosis && diagnosis.unsettled > 0 && oracleRun?.status === 'done')
  return (
    <Panel title="Where the targets were lost" description="From all samples to the correct ones, in accuracy points">
      <div className="bars">
        {stepsOf(report, diagnosis).map(({ label, meaning, from, to, colour, filter, kind }) => (
          <Link
            key={label}
            className={`bar-row funnel-${kind}`}
            title={meaning}
            href={routes.browse({ run: id, ...filter })}
          >
            <span className="truncate">{label}</span>
            <span className="bar-track" aria-hidden>
              <span className="bar-fill" style={{ ...stretch(to / scored, from / scored), background: colour }} />
            </span>
            <span className="number">{`${kind === 'level' ? '' : '−'}${points((from - to) / scored)}`}</span>
            <span className="number muted small">{plural(from - to, 'sample')}</span>
          </Link>
        ))}
      </div>
      {diagnosis && <p className="muted">{diagnosisSentence(diagnosis)}</p>}
      {oracleRun && <UnfinishedRun run={oracleRun} />}
      {wrongPicks > 0 && method?.stages.includes('describe') && !oracle && isDue && (
        <div className="row">
          <p className="muted small grow">
            Bad description, or bad reasoning? Ask the selector again, with the query as the target's description. This
            uses the truth, so it is a diagnosis and not a result.
          </p>
          <Button icon={Eye} isPending={start.isPending} onPress={() => start.mutate({ preset: 'diagnose', from: id })}>
            Rerun {formatCount(wrongPicks)} with the oracle
          </Button>
        </div>
      )}
      {wrongPicks > 0 && method?.chooser === 'evidence' && (
        <p className="muted small">
          The evidence method writes no descriptions, so no oracle can split its wrong picks. A trace shows which term
          decided each one.
        </p>
      )}
    </Panel>
  )
}
