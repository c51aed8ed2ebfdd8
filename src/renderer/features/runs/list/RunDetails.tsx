import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { RunSummary } from '../../../../contract/runs.ts'
import { reuseInWords, unansweredInWords } from '../../../../core/cost/estimate-text.ts'
import type { Problem } from '../../../../core/errors.ts'
import { routes } from '../../../routes.ts'
import { Button, LinkButton, Notice, pauseInWords, plural } from '../../../ui/index.ts'
import { Lineage } from '../Lineage.tsx'
import { MisreadChoice, RemedyButton } from '../ResumeButton.tsx'
import { RunFigures } from '../RunFigures.tsx'
import { isUnfinished } from '../run-text.ts'

const SERVER_PROBLEMS: Problem['code'][] = [
  'server-fault',
  'weights-changed',
  'key-variable-unset',
  'key-in-keychain',
  'key-forgotten',
  'key-unreadable',
]
interface Props {
  run: RunSummary
  isWaiting: boolean
  onStartFrom(): void
  /** Buttons, beside the figures. */
  children: ReactNode
}

export function RunDetails({ run, isWaiting, onStartFrom, children }: Props): ReactNode {
  const { errors, pauseReason, pauseProblem } = run
  return (
    <div className="stack">
      <Lineage run={run} />
      <div className="row wrap">
        <RunFigures run={run} />
        {children}
      </div>
      {run.reused?.length ? <p className="muted small">{reuseInWords(run.reused)}</p> : null}
      {run.isPausing && run.inFlight > 0 && (
        <p className="small" role="status">
          Waiting for {plural(run.inFlight, 'call')} in flight, whose replies will be kept.
        </p>
      )}
      {isUnfinished(run) && run.retiredMethod && (
        <Notice
          tone="warning"
          action={
            <Button size="small" onPress={onStartFrom}>
              New run from this…
            </Button>
          }
        >
          It cannot be finished: it was made by {run.retiredMethod}, which no longer runs.
        </Notice>
      )}
      {pauseReason && !isWaiting && !run.retiredMethod && (
        <Notice
          tone="warning"
          action={
            SERVER_PROBLEMS.some((code) => code === pauseProblem?.code) && (
              <>
                <RemedyButton run={run} />
                <LinkButton size="small" href={routes.settings()}>
                  Check the server
                </LinkButton>
              </>
            )
          }
        >
          {pauseInWords(run)}{' '}
          <span className="muted">
            {pauseProblem?.code === 'misread'
              ? 'Reading the stored replies again costs nothing.'
              : 'Finished samples are kept, and resuming goes on from there.'}
          </span>
        </Notice>
      )}
      <MisreadChoice run={run} />
      {run.unanswered > 0 && <p className="small run-warning">{unansweredInWords(run.unanswered)}</p>}
      {errors > 0 && (
        <p className="small run-warning">
          {plural(errors, 'sample')} failed, which counts as wrong{!run.retiredMethod && ' until a retry succeeds'}.{' '}
          <Link href={routes.browse({ dataset: run.datasetId, run: run.id, outcome: ['error'] })}>See why</Link>
        </p>
      )}
      {run.warnings.map((warning) => (
        <p key={warning} className="small run-warning">
          {warning}
        </p>
      ))}
    </div>
  )
}
