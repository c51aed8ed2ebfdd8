import { useMutation } from '@tanstack/react-query'
import { Braces, ChartColumn, CopyPlus, Ellipsis, Gauge, LayoutGrid, Pause, Pencil, Play, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { RunSummary } from '../../../contract/runs.ts'
import type { Problem } from '../../../core/errors.ts'
import { orpc } from '../../api.ts'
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
import { RunExperiments } from '../analyse/RunExperiments.tsx'
import { ExportMenu } from '../export/ExportMenu.tsx'
import { ResumeDialog } from './ResumeDialog.tsx'
import { RunBadges } from './RunBadges.tsx'
import { ConfigDialog, DeleteDialog, RenameDialog } from './RunDialogs.tsx'
import { RunFigures } from './RunFigures.tsx'
import { methodInWords } from './run-text.ts'

const SERVER_PROBLEMS: Problem['code'][] = [
  'server-fault',
  'key-variable-unset',
  'key-in-keychain',
  'key-forgotten',
  'key-unreadable',
]
const DIALOGS = { rename: RenameDialog, delete: DeleteDialog, config: ConfigDialog, resume: ResumeDialog }

interface RunCardProps {
  run: RunSummary
  datasetName: string | undefined
  parentName: string | undefined
  /** For its turn in the demo. */
  isWaiting: boolean
  isTicked: boolean
  canTick: boolean
  onTick(isTicked: boolean): void
  onStartFrom(): void
}

export function RunCard(props: RunCardProps): ReactNode {
  const { run, datasetName, parentName, isWaiting } = props
  const { id: runId, name, status, errors, pauseReason, pauseProblem } = run
  const [dialog, setDialog] = useState<keyof typeof DIALOGS | null>(null)
  const pause = useMutation(orpc.runs.pause.mutationOptions())
  const resume = useMutation(orpc.runs.resume.mutationOptions())
  const filter = { dataset: run.datasetId, run: runId }
  const isOurs = run.method !== null
  const isUnfinished = status === 'paused' || (status === 'done' && errors > 0)
  const canResume = isOurs && isUnfinished && !isWaiting
  const isCapped = pauseProblem?.code === 'cap-reached'
  const facts = [methodInWords(run), datasetName, parentName && `from ${parentName}`, formatDate(run.createdAt)]
  const OpenDialog = dialog && DIALOGS[dialog]

  return (
    <li className="panel run-card" aria-label={name}>
      <Checkbox
        aria-label={`Compare ${name}`}
        isSelected={props.isTicked}
        isDisabled={!props.canTick}
        onChange={props.onTick}
      />
      <div className="stack">
        <div className="row wrap">
          <div className="run-title">
            <div className="row">
              <h2 className="truncate">
                <Link href={routes.browse(filter)}>{name}</Link>
              </h2>
              <RunBadges run={run} isWaiting={isWaiting} />
            </div>
            <p className="muted small truncate">{facts.filter(Boolean).join(' · ')}</p>
          </div>
          {(status === 'running' || canResume) && (
            <Button
              icon={canResume ? Play : Pause}
              isPending={pause.isPending || resume.isPending}
              onPress={() => (isCapped ? setDialog('resume') : (canResume ? resume : pause).mutate({ runId }))}
            >
              {!canResume ? 'Pause' : isCapped ? 'Raise the cap…' : status === 'done' ? 'Retry failed' : 'Resume'}
            </Button>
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
            <MenuItem icon={CopyPlus} isDisabled={!isOurs} onAction={props.onStartFrom}>
              New run from this…
            </MenuItem>
            <MenuItem icon={Gauge} isDisabled={!canResume} onAction={() => setDialog('resume')}>
              Resume with other limits…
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
        <RunFigures run={run} />
        {pauseReason && !isWaiting && (
          <Notice
            tone="warning"
            action={
              SERVER_PROBLEMS.some((code) => code === pauseProblem?.code) && (
                <LinkButton size="small" href={routes.settings()}>
                  Check the server
                </LinkButton>
              )
            }
          >
            {pauseInWords(run)}{' '}
            <span className="muted">Finished samples are kept, and resuming goes on from there.</span>
          </Notice>
        )}
        {errors > 0 && (
          <p className="small run-warning">
            {plural(errors, 'sample')} failed, which counts as wrong until a retry succeeds.{' '}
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
