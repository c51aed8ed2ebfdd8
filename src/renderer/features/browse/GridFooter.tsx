import { ChevronUp, Dices, Eye, EyeOff, Settings2, Tags } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Counts } from '../../../contract/browse.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import {
  Button,
  Dialog,
  formatCount,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  plural,
  Swatch,
} from '../../ui/index.ts'
import { UndoButton } from '../edits/Edits.tsx'
import { ReviewerMenu } from '../review/ReviewerMenu.tsx'
import { NextFailureButton } from '../review/SampleStepper.tsx'
import { TagManager } from '../review/TagManager.tsx'
import { TagsAgainstBlameChart } from '../review/TagsAgainstBlame.tsx'
import { useMe } from '../review/use-reviewer.ts'
import type { Tagging } from '../review/use-tagging.ts'
import { DrawDialog } from '../review-sets/DrawDialog.tsx'
import type { Cursor } from './use-cursor.ts'

interface Props {
  filter: SampleFilter
  total: number
  counts: Counts | undefined
  cursor: Cursor
  tagging: Tagging
}

export function GridFooter({ filter, total, counts, cursor, tagging }: Props): ReactNode {
  const { run: runId, set } = filter
  const { isBlind } = useMe()
  const [dialog, setDialog] = useState<'tags' | 'chart' | 'draw' | null>(null)
  const { size } = cursor.selected
  const { failures = 0, reviewed = 0 } = counts?.progress ?? {}
  const close = (): void => setDialog(null)
  return (
    <div className="row browse-footer" data-selecting={size > 0 || undefined}>
      {size > 0 && <strong className="number">{formatCount(size)} selected</strong>}
      {size < total && (
        <Button size="small" onPress={cursor.selectAll}>
          Select all {formatCount(total)}
        </Button>
      )}
      {size > 0 ? (
        <>
          <TagMenu label="Add tag" tagging={tagging} on />
          <TagMenu label="Remove tag" tagging={tagging} on={false} />
          <Button size="small" variant="quiet" onPress={cursor.clearSelection}>
            Deselect
          </Button>
          <span className="grow" />
        </>
      ) : (
        <>
          <span className="muted small truncate grow">
            <span className="browse-hint">Arrows move, digits tag, </span>
            <kbd>?</kbd> lists the keys
          </span>
          {failures > 0 && (
            <>
              <span className="muted small number truncate">
                {formatCount(reviewed)} of {plural(failures, set ? 'sample' : 'failure')} reviewed
              </span>
              <NextFailureButton size="small" isQueue={set !== undefined} onPress={cursor.toNextFailure} />
            </>
          )}
        </>
      )}
      <ReviewerMenu size="small" />
      <UndoButton />
      {runId && !isBlind && (
        <>
          <IconButton icon={Dices} label="Draw a review set from these" onPress={() => setDialog('draw')} />
          <IconButton icon={Tags} label="Tags against blame" onPress={() => setDialog('chart')} />
        </>
      )}
      <IconButton icon={Settings2} label="Manage tags" onPress={() => setDialog('tags')} />
      {dialog === 'tags' && <TagManager onClose={close} />}
      {dialog === 'draw' && <DrawDialog filter={filter} onClose={close} />}
      {dialog === 'chart' && runId && (
        <Dialog title="Tags against blame" size="large" onClose={close}>
          <div onClickCapture={(event) => (event.target as Element).closest('a') && setTimeout(close)}>
            <TagsAgainstBlameChart runId={runId} />
          </div>
        </Dialog>
      )}
    </div>
  )
}

function TagMenu({ label, tagging, on }: { label: string; tagging: Tagging; on: boolean }): ReactNode {
  return (
    <Menu
      trigger={
        <Button size="small" variant={on ? 'primary' : 'secondary'}>
          {label}
          <ChevronUp aria-hidden />
        </Button>
      }
    >
      {tagging.tags
        .filter((tag) => tagging.canApply(tag) && !(tag.archived && on))
        .map((tag) => (
          <MenuItem key={tag.id} textValue={tag.name} onAction={() => tagging.setTag(tag, on)}>
            <span className="row">
              <Swatch colour={tag.colour} />
              <span className="grow">{tag.name}</span>
              {tag.digit !== null && <kbd aria-hidden>{tag.digit}</kbd>}
            </span>
          </MenuItem>
        ))}
      <MenuSeparator />
      <MenuItem icon={on ? Eye : EyeOff} onAction={() => tagging.setReviewed(on)}>
        {on ? 'Mark as reviewed' : 'Mark as not reviewed'}
      </MenuItem>
    </Menu>
  )
}
