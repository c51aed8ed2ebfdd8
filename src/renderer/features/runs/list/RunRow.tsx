import {
  Braces,
  ChartColumn,
  Columns2,
  CopyPlus,
  Ellipsis,
  Gauge,
  LayoutGrid,
  Pencil,
  Stethoscope,
  TestTubeDiagonal,
  Trash2,
  TriangleAlert,
} from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { RunSummary } from '../../../../contract/runs.ts'
import { routes } from '../../../routes.ts'
import {
  Badge,
  Checkbox,
  formatCount,
  IconButton,
  LinkButton,
  Menu,
  MenuItem,
  MenuSeparator,
  plural,
} from '../../../ui/index.ts'
import { ExportMenu } from '../../export/ExportMenu.tsx'
import { RunExperiments } from '../experiments/RunExperiments.tsx'
import { ProbeButton } from '../probe/ProbeButton.tsx'
import { ResumeButton } from '../ResumeButton.tsx'
import { ResumeDialog } from '../ResumeDialog.tsx'
import { RunBadges } from '../RunBadges.tsx'
import { ConfigDialog, DeleteRunDialog, RenameDialog, type RunDialogProps } from '../RunDialogs.tsx'
import { RunSwatch } from '../RunSwatch.tsx'
import { isUnfinished, methodInWords } from '../run-text.ts'
import { TrialDialog } from '../trial/TrialDialog.tsx'
import { Cells, Unfold } from './Cells.tsx'
import { COLUMNS } from './entries.ts'
import { RunDetails } from './RunDetails.tsx'

const DIALOGS = {
  rename: RenameDialog,
  delete: DeleteRunDialog,
  config: ConfigDialog,
  resume: ResumeDialog,
  trial: ({ run, onClose }: RunDialogProps) => <TrialDialog runId={run.id} onClose={onClose} />,
}

/** A run that was made a moment ago is still being watched. */
const FRESH_MS = 60_000

interface Props {
  run: RunSummary
  dataset: string
  /** For its turn in the demo. */
  isWaiting: boolean
  isTicked: boolean
  onTick(isTicked: boolean): void
  onStartFrom(): void
}

/** One line. Its details unfold by themselves for a run that is going or needs something, and then stay. */
export function RunRow({ run, dataset, isWaiting, isTicked, onTick, onStartFrom }: Props): ReactNode {
  const { id: runId, name, status, warnings, series } = run
  const [dialog, setDialog] = useState<keyof typeof DIALOGS | null>(null)
  const isOurs = run.method !== null
  const [choice, setChoice] = useState<boolean | undefined>(
    () => (isOurs && Date.now() - Date.parse(run.createdAt) < FRESH_MS) || undefined,
  )
  if (choice === undefined && (status === 'running' || isUnfinished(run))) setChoice(true)
  const isOpen = choice ?? false
  const filter = { dataset: run.datasetId, run: runId }
  const canResume = isOurs && !run.retiredMethod && isUnfinished(run) && !isWaiting
  const canMove = status === 'done' && !isUnfinished(run) && !run.retiredMethod && run.reused !== null
  const OpenDialog = dialog && DIALOGS[dialog]

  return (
    <tbody aria-label={name} data-open={isOpen || undefined} data-checkpoint={series ? true : undefined}>
      <tr>
        <td>
          <Checkbox aria-label={`Compare ${name}`} isSelected={isTicked} onChange={onTick} />
        </td>
        <th scope="row">
          <div className="row">
            <Unfold label={`Details of ${name}`} isOpen={isOpen} onChange={setChoice} />
            <RunSwatch runId={runId} />
            <Link className="truncate run-name" title={name} href={routes.browse(filter)}>
              {name}
            </Link>
            <RunBadges run={run} isWaiting={isWaiting} hidesDone={!isOpen} />
            {!isOpen && warnings.length > 0 && (
              <Badge tone="warning" icon={TriangleAlert} title={warnings.join('\n')}>
                {plural(warnings.length, 'warning')}
              </Badge>
            )}
          </div>
        </th>
        <Cells
          run={run}
          method={series ? `Step ${formatCount(series.step)}` : methodInWords(run)}
          dataset={dataset}
          createdAt={run.createdAt}
        />
        <td>
          <div className="row run-actions">
            <LinkButton size="small" icon={ChartColumn} href={routes.analyse(runId)}>
              Analyse
            </LinkButton>
            <ExportMenu filter={filter} size="small" />
            <Menu trigger={<IconButton size="small" icon={Ellipsis} label={`More for ${name}`} />}>
              <MenuItem icon={Stethoscope} href={routes.probes([runId])}>
                Probes
              </MenuItem>
              <MenuItem icon={TestTubeDiagonal} isDisabled={run.scored === 0} onAction={() => setDialog('trial')}>
                Try a change…
              </MenuItem>
              <MenuItem icon={CopyPlus} isDisabled={!isOurs} onAction={onStartFrom}>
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
          {OpenDialog && <OpenDialog run={run} onClose={() => setDialog(null)} />}
        </td>
      </tr>
      {isOpen && (
        <tr className="run-details">
          <td />
          <td colSpan={Object.keys(COLUMNS).length + 1}>
            <RunDetails run={run} isWaiting={isWaiting} onStartFrom={onStartFrom}>
              {(status === 'running' || canResume) && <ResumeButton run={run} />}
              {run.trial?.baseId && (
                <LinkButton icon={Columns2} href={routes.compare([runId, run.trial.baseId])}>
                  Projection
                </LinkButton>
              )}
              <LinkButton icon={LayoutGrid} href={routes.browse(filter)}>
                Browse
              </LinkButton>
              <ProbeButton run={run} />
              <RunExperiments runId={runId} size="medium" />
            </RunDetails>
          </td>
        </tr>
      )}
    </tbody>
  )
}
