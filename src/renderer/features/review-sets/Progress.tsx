import { Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { reviewerLabel } from '../../../contract/review.ts'
import { queueOf, type ReviewSet } from '../../../contract/review-sets.ts'
import { routes } from '../../routes.ts'
import { formatCount, LinkButton, ProgressBar } from '../../ui/index.ts'
import { useMe, useReviewers } from '../review/use-reviewer.ts'
import { QueueButton } from './QueueButton.tsx'
import './review-sets.css'

/** How far each reviewer is, this one first. */
export function SetProgress({ set }: { set: ReviewSet }): ReactNode {
  const me = useMe()
  const own = useReviewers().filter(({ id }) => id === me.id)
  const others = set.reviewers.filter(({ id, kind }) => id !== me.id && kind !== 'settled')
  return (
    <div className="set-progress">
      {[...own, ...others].map((reviewer) => {
        const done = set.reviewers.find(({ id }) => id === reviewer.id)?.reviewed ?? 0
        return (
          <ProgressBar
            key={reviewer.id}
            label={reviewerLabel(reviewer) + (reviewer.id === me.id ? ' (you)' : '')}
            value={done / set.size}
            detail={`${formatCount(done)} of ${formatCount(set.size)}`}
          />
        )
      })}
    </div>
  )
}

export function ReviewButton({ set }: { set: ReviewSet }): ReactNode {
  const { id } = useMe()
  const done = set.reviewers.find((reviewer) => reviewer.id === id)?.reviewed ?? 0
  const variant = done < set.size ? 'primary' : 'secondary'
  if (set.audit)
    return (
      <LinkButton variant={variant} icon={Play} href={routes.audit(set.id)}>
        {done === 0 ? 'Start judging' : done < set.size ? 'Go on judging' : 'See your verdicts'}
      </LinkButton>
    )
  return (
    <QueueButton variant={variant} icon={Play} queue={{ ...queueOf(set), reviewer: id }}>
      {done === 0 ? 'Start reviewing' : done < set.size ? 'Go on reviewing' : 'See your tags'}
    </QueueButton>
  )
}
