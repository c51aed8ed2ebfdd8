import { useQuery } from '@tanstack/react-query'
import { Bot } from 'lucide-react'
import type { ReactNode } from 'react'
import { reviewerLabel } from '../../../contract/review.ts'
import { orpc } from '../../api.ts'
import { Badge } from '../../ui/index.ts'
import { useAuthor, useReviewers } from './use-reviewer.ts'
import { useTags } from './use-tagging.ts'

/** What everyone else has said of one result. */
export function OtherReviews({ sampleId, runId }: { sampleId: number; runId: number | null }): ReactNode {
  const [author, reviewers, tags] = [useAuthor(), useReviewers(), useTags()]
  const { data: all = [] } = useQuery(orpc.review.byReviewer.queryOptions({ input: { sampleId, runId } }))
  const others = reviewers.flatMap((reviewer) =>
    all
      .filter(({ reviewerId }) => reviewerId === reviewer.id && reviewerId !== author)
      .map((review) => ({ reviewer, ...review })),
  )
  if (others.length === 0) return null
  return (
    <ul className="other-reviews small" aria-label="Other reviewers">
      {others.map(({ reviewer, tagIds, note }) => (
        <li key={reviewer.id} className="row wrap">
          {reviewer.kind === 'model' && <Bot aria-hidden />}
          <strong className="truncate">{reviewerLabel(reviewer)}</strong>
          {tags
            .filter(({ id }) => tagIds.includes(id))
            .map(({ id, name, colour }) => (
              <Badge key={id} colour={colour}>
                {name}
              </Badge>
            ))}
          {tagIds.length === 0 && <span className="muted">No tag</span>}
          {note && <span className="muted other-note">{note}</span>}
        </li>
      ))}
    </ul>
  )
}
