import { useQuery } from '@tanstack/react-query'
import { Check, Settings2, Undo2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Tag } from '../../../contract/review.ts'
import { orpc } from '../../api.ts'
import { Checkbox, ErrorNotice, IconButton, Swatch, ToggleButton } from '../../ui/index.ts'
import { NoteField } from './NoteField.tsx'
import { useReviewHistory } from './ReviewHistory.tsx'
import { TagManager } from './TagManager.tsx'
import { useTagging } from './use-tagging.ts'
import './review.css'

interface Props {
  sampleId: number
  runId: number | null | undefined
  /** Of two panels on one page, only one may have the keys. */
  hasKeys?: boolean
}

/** One sample's tags, mark and note, with their keys. */
export function ReviewPanel({ sampleId, runId = null, hasKeys = true }: Props): ReactNode {
  const tagging = useTagging({ runId, sampleIds: () => [sampleId], hasKeys })
  const history = useReviewHistory()
  const [isManaging, setManaging] = useState(false)
  // What shows as set is what the database has answered, never a guess ahead of it.
  const { data: review, error } = useQuery(orpc.review.get.queryOptions({ input: { sampleId, runId } }))
  const has = (tag: Tag): boolean => review?.tagIds.includes(tag.id) ?? false

  const group = (scope: Tag['scope'], title: string): ReactNode => {
    const tags = tagging.tags.filter((tag) => tag.scope === scope && (!tag.archived || has(tag)))
    return (
      tags.some(tagging.canApply) && (
        <fieldset className="tag-group">
          <legend className="muted small">{title}</legend>
          {tags.map((tag) => (
            <ToggleButton
              key={tag.id}
              size="small"
              className="tag-toggle"
              isSelected={has(tag)}
              onChange={() => tagging.setTag(tag)}
            >
              {has(tag) ? <Check aria-hidden /> : <Swatch colour={tag.colour} />}
              <span className="truncate">{tag.name}</span>
              {hasKeys && tag.digit !== null && <kbd aria-hidden>{tag.digit}</kbd>}
            </ToggleButton>
          ))}
        </fieldset>
      )
    )
  }

  return (
    <section className="review" aria-label="Review">
      <ErrorNotice error={error} />
      <div className="review-tags">
        {group('result', 'This run')}
        {group('sample', 'Every run')}
      </div>
      <div className="review-foot">
        <NoteField
          key={`${sampleId} ${runId}`}
          sampleId={sampleId}
          runId={runId}
          saved={review?.note}
          hasKeys={hasKeys}
        />
        <Checkbox isSelected={review?.reviewed ?? false} onChange={() => tagging.setReviewed()}>
          Reviewed
        </Checkbox>
        <IconButton icon={Undo2} label="Undo" isDisabled={!history.canUndo} onPress={history.undo} />
        <IconButton icon={Settings2} label="Manage tags" onPress={() => setManaging(true)} />
      </div>
      {isManaging && <TagManager onClose={() => setManaging(false)} />}
    </section>
  )
}
