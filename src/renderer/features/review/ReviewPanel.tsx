import { useQuery } from '@tanstack/react-query'
import { Check, Settings2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Tag } from '../../../contract/review.ts'
import { orpc } from '../../api.ts'
import { Checkbox, ErrorNotice, IconButton, Swatch, ToggleButton, Tooltip, useShortcuts } from '../../ui/index.ts'
import { EDITABLE, UndoButton } from '../edits/Edits.tsx'
import { focusNote, NoteField } from './NoteField.tsx'
import { OtherReviews } from './OtherReviews.tsx'
import { ReviewerMenu } from './ReviewerMenu.tsx'
import { TagManager } from './TagManager.tsx'
import { useAuthor, useMe } from './use-reviewer.ts'
import { useTagging } from './use-tagging.ts'
import './review.css'

interface Props {
  sampleId: number
  runId: number | null | undefined
  /** In the grid, which has the keys, the undo and the reviewer itself. */
  isBesideGrid?: boolean
}

/** One sample's tags, mark and note, with their keys. */
export function ReviewPanel({ sampleId, runId = null, isBesideGrid = false }: Props): ReactNode {
  const hasKeys = !isBesideGrid
  const tagging = useTagging({ runId, sampleIds: () => [sampleId], hasKeys })
  const reviewerId = useAuthor()
  const { isBlind } = useMe()
  useShortcuts('Review', hasKeys ? [{ keys: 'a', label: 'Add a note', run: focusNote }] : [])
  const [isManaging, setManaging] = useState(false)
  // What shows as set is what the database has answered, never a guess ahead of it.
  const { data: review, error } = useQuery(
    orpc.review.get.queryOptions({ input: { sampleId, runId, reviewerId }, ...EDITABLE }),
  )
  const has = (tag: Tag): boolean => review?.tagIds.includes(tag.id) ?? false

  const group = (scope: Tag['scope'], title: string): ReactNode => {
    const tags = tagging.tags.filter((tag) => tag.scope === scope && (!tag.archived || has(tag)))
    return (
      tags.some(tagging.canApply) && (
        <fieldset className="tag-group">
          <legend className="muted small">{title}</legend>
          {tags.map((tag) => (
            <Tooltip key={tag.id} text={tag.description || 'No description yet'}>
              <ToggleButton
                size="small"
                className="tag-toggle"
                isSelected={has(tag)}
                onChange={() => tagging.setTag(tag)}
              >
                {has(tag) ? <Check aria-hidden /> : <Swatch colour={tag.colour} />}
                <span className="truncate">{tag.name}</span>
                {tag.digit !== null && <kbd aria-hidden>{tag.digit}</kbd>}
              </ToggleButton>
            </Tooltip>
          ))}
        </fieldset>
      )
    )
  }

  return (
    <section className="review" aria-label="Review">
      <ErrorNotice error={error} />
      {!isBlind && <OtherReviews sampleId={sampleId} runId={runId} />}
      <div className="review-tags">
        {group('result', 'This run')}
        {group('sample', 'Every run')}
      </div>
      <div className="review-foot">
        <NoteField
          key={`${sampleId} ${runId} ${reviewerId}`}
          sampleId={sampleId}
          runId={runId}
          saved={error ? undefined : review?.note}
          reviewerId={reviewerId}
        />
        <Checkbox isSelected={review?.reviewed ?? false} onChange={tagging.setReviewed}>
          Reviewed
        </Checkbox>
        {!isBesideGrid && (
          <>
            <ReviewerMenu />
            <UndoButton />
            <IconButton icon={Settings2} label="Manage tags" onPress={() => setManaging(true)} />
          </>
        )}
      </div>
      {isManaging && <TagManager onClose={() => setManaging(false)} />}
    </section>
  )
}
