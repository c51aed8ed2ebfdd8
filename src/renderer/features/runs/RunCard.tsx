import {
  Braces,
  ChartColumn,
  Columns2,
  CopyPlus,
  Ellipsis,
  Gauge,
  LayoutGrid,
  Pencil,
  TestTubeDiagonal,
  Trash2,
} from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { RunSummary } from '../../../contract/runs.ts'
import { reuseInWords, unansweredInWords } from '../../../core/cost/estimate-text.ts'
import type { Problem } from '../../../core/errors.ts'
import { routes } from '../../routes.ts'
import {
  Button,
  Checkbox,
  formatDate,
  IconButton,
  LinkButton,
  Menu,
  MenuItem,
  MenuSeparator,
  Notice,
  pauseInWords,
  plural,
} from '../../ui/index.ts'
import { ExportMenu } from '../export/ExportMenu.tsx'
import { RunExperiments } from './experiments/RunExperiments.tsx'
import { Lineage } from './Lineage.tsx'
import { MisreadChoice, RemedyButton, ResumeButton } from './ResumeButton.tsx'
import { ResumeDialog } from './ResumeDialog.tsx'
import { RunBadges } from './RunBadges.tsx'
import { ConfigDialog, DeleteRunDialog, RenameDialog, type RunDialogProps } from './RunDialogs.tsx'
import { RunFigures } from './RunFigures.tsx'
import { RunSwatch } from './RunSwatch.tsx'
import { methodInWords } from './run-text.ts'
import { TrialDialog } from './trial/TrialDialog.tsx'

const SERVER_PROBLEMS: Problem['code'][] = [
  'server-fault',
  'weights-changed',
  'key-variable-unset',
  'key-in-keychain',
  'key-forgotten',
  'key-unreadable',
]
const DIALOGS = {
  rename: RenameDialog,
  delete: DeleteRunDialog,
  config: ConfigDialog,
  resume: ResumeDialog,
  trial: ({ run, onClose }: RunDialogProps) => <TrialDialog runId={run.id} onClose={onClose} />,
}

interface RunCardProps {
  run: RunSummary
  datasetName: string | undefined
  /** For its turn in the demo. */
  isWaiting: boolean
  isTicked: boolean
  onTick(isTicked: boolean): void
  onStartFrom(): void
}

export function RunCard(props: RunCardProps): ReactNode {
  const { run, datasetName, isWaiting } = props
  const { id: runId, name, status, errors, pauseReason, pauseProblem } = run
  const [dialog, setDialog] = useState<keyof typeof DIALOGS | null>(null)
  const filter = { dataset: run.datasetId, run: runId }
  const isOurs = run.method !== null
  const isUnfinished = status === 'paused' || (status === 'done' && errors > 0)
  const canResume = isOurs && !run.retiredMethod && isUnfinished && !isWaiting
  const canMove = status === 'done' && !isUnfinished && !run.retiredMethod && run.reused !== null
  const facts = [methodInWords(run), datasetName, formatDate(run.createdAt)]
  const OpenDialog = dialog && DIALOGS[dialog]

  return (
    <li className="panel run-card" aria-label={name}>
      <Checkbox aria-label={`Compare ${name}`} isSelected={props.isTicked} onChange={props.onTick} />
      <div className="stack">
        <div className="row wrap">
          <div className="run-title">
            <div className="row">
              <RunSwatch runId={runId} />
              <h2 className="truncate" title={name}>
                <Link href={routes.browse(filter)}>{name}</Link>
              </h2>
              <RunBadges run={run} isWaiting={isWaiting} />
            </div>
            <p className="muted small truncate">{facts.filter(Boolean).join(' · ')}</p>
          </div>
          {(status === 'running' || canResume) && <ResumeButton run={run} />}
          {run.trial?.baseId && (
            <LinkButton icon={Columns2} href={routes.compare([runId, run.trial.baseId])}>
              Projection
            </LinkButton>
          )}
          <LinkButton icon={LayoutGrid} href={routes.browse(filter)}>
            Browse
          </LinkButton>
          <LinkButton icon={ChartColumn} href={routes.analyse(runId)}>
            Analyse
          </LinkButton>
          <RunExperiments runId={runId} size="medium" />
          <ExportMenu filter={filter} />
          <Menu trigger={<IconButton icon={Ellipsis} label={`More for ${name}`} />}>
            <MenuItem icon={TestTubeDiagonal} isDisabled={run.scored === 0} onAction={() => setDialog('trial')}>
              Try a change…
            </MenuItem>
            <MenuItem icon={CopyPlus} isDisabled={!isOurs} onAction={props.onStartFrom}>
              New run from this…
            </MenuItem>
            <MenuItem icon={Gauge} isDisabled={!canResume && !canMove} onAction={() => setDialog('resume')}>
              {canMove ? 'A server has moved…' : 'Resume with other limits or servers…'}
            </MenuItem>
            <MenuItem icon={Braces} isDisabled={!isOurs} onAction={() => setDialog('config')}>
              Show config
            </MenuItem>
            <MenuItem icon={Pencil} onAction={() => setDialog('rename')}>
              Rename…
            </MenuItem>
            <MenuSeparator />
            <MenuItem icon={Trash2} danger onAction={() => setDialog('delete')}>
              Delete…
            </MenuItem>
          </Menu>
        </div>
        <Lineage run={run} />
        <RunFigures run={run} />
        {run.reused?.length ? <p className="muted small">{reuseInWords(run.reused)}</p> : null}
        {run.isPausing && run.inFlight > 0 && (
          <p className="small" role="status">
            Waiting for {plural(run.inFlight, 'call')} in flight, whose replies will be kept.
          </p>
        )}
        {isUnfinished && run.retiredMethod && (
          <Notice
            tone="warning"
            action={
              <Button size="small" onPress={props.onStartFrom}>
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
            <Link href={routes.browse({ ...filter, outcome: ['error'] })}>See why</Link>
          </p>
        )}
        {run.warnings.map((warning) => (
          <p key={warning} className="small run-warning">
            {warning}
          </p>
        ))}
      </div>
      {OpenDialog && <OpenDialog run={run} onClose={() => setDialog(null)} />}
    </li>
  )
}
