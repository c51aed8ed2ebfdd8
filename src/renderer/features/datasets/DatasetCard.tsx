import { useMutation } from '@tanstack/react-query'
import {
  Dices,
  Ellipsis,
  FileInput,
  FolderOpen,
  LayoutGrid,
  PenLine,
  Play,
  RefreshCw,
  ScanSearch,
  Trash2,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { useState } from 'react'
import { Link } from 'wouter'
import type { DatasetSummary } from '../../../contract/datasets.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import {
  Button,
  formatCount,
  IconButton,
  LinkButton,
  Menu,
  MenuItem,
  MenuSeparator,
  Notice,
  Panel,
  plural,
} from '../../ui/index.ts'
import { BaselinesDialog } from '../baselines/Baselines.tsx'
import { ExportMenu } from '../export/ExportMenu.tsx'
import { Warnings } from './Warnings.tsx'

export type DatasetTask = 'link' | 'predictions' | 'series' | 'update' | 'delete' | 'conflicts' | 'errata'

const SPLITS_SHOWN = 24

export function DatasetCard({ dataset, open }: { dataset: DatasetSummary; open(task: DatasetTask): void }): ReactNode {
  const { id, name, samples, images, missingImages, splits, warnings, fingerprint, conflicts } = dataset
  const recheck = useMutation(orpc.datasets.linkImages.mutationOptions())
  const [showsBaselines, setShowsBaselines] = useState(false)
  const description = (
    <span className="number">
      {plural(samples, 'sample')} · {plural(images, 'image')}
      {missingImages > 0 && `, ${formatCount(missingImages)} missing`}
      {fingerprint && ` · fingerprint ${fingerprint.slice(0, 8)}`}
    </span>
  )
  const actions = (
    <div className="row">
      {missingImages > 0 && (
        <Button icon={FolderOpen} onPress={() => open('link')}>
          Link images
        </Button>
      )}
      <LinkButton icon={LayoutGrid} href={routes.browse({ dataset: id })}>
        Browse
      </LinkButton>
      {missingImages < images && (
        <LinkButton icon={Play} href={routes.newRun({ dataset: id })}>
          New run
        </LinkButton>
      )}
      <Button icon={FileInput} onPress={() => open('predictions')}>
        Import predictions
      </Button>
      <ExportMenu datasetId={id} />
      <Menu trigger={<IconButton icon={Ellipsis} label={`More for ${name}`} />}>
        <MenuItem icon={RefreshCw} onAction={() => open('update')}>
          Add or update from files
        </MenuItem>
        <MenuItem
          icon={FileInput}
          description="One model's predictions at several steps of training"
          onAction={() => open('series')}
        >
          Import checkpoints
        </MenuItem>
        <MenuItem icon={FileInput} description="Somebody's verdicts on its labels" onAction={() => open('errata')}>
          Import errata
        </MenuItem>
        <MenuItem icon={FolderOpen} onAction={() => open('link')}>
          Link an image folder
        </MenuItem>
        <MenuItem
          icon={ScanSearch}
          description="Finds those that have moved or changed size"
          onAction={() => recheck.mutate({ datasetId: id })}
        >
          Check the images again
        </MenuItem>
        <MenuItem
          icon={PenLine}
          description="Write expressions, or give boxes to those without"
          href={routes.annotate(id)}
        >
          Annotate
        </MenuItem>
        <MenuItem
          icon={Dices}
          description="The accuracy of answering without the words"
          onAction={() => setShowsBaselines(true)}
        >
          Baselines
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Trash2} danger onAction={() => open('delete')}>
          Delete
        </MenuItem>
      </Menu>
    </div>
  )
  return (
    <Panel className="dataset-card" title={name} description={description} actions={actions}>
      {splits.length > 0 && (
        <div className="row wrap">
          {splits.slice(0, SPLITS_SHOWN).map((split) => (
            <Link key={split.name} className="split-link" href={routes.browse({ dataset: id, split: [split.name] })}>
              <span className="truncate">{split.name}</span>
              <span className="muted number">{formatCount(split.samples)}</span>
            </Link>
          ))}
          {splits.length > SPLITS_SHOWN && (
            <span className="muted">and {formatCount(splits.length - SPLITS_SHOWN)} more</span>
          )}
        </div>
      )}
      {conflicts > 0 && (
        <Notice
          tone="warning"
          action={
            <Button size="small" onPress={() => open('conflicts')}>
              Settle…
            </Button>
          }
        >
          {plural(conflicts, 'correction')} from a colleague {conflicts === 1 ? 'differs' : 'differ'} from yours.
        </Notice>
      )}
      <Warnings warnings={warnings} />
      {showsBaselines && (
        <BaselinesDialog subject={{ datasetId: id }} name={name} onClose={() => setShowsBaselines(false)} />
      )}
    </Panel>
  )
}
