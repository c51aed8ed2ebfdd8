import { useQuery } from '@tanstack/react-query'
import { useEffect, useMemo } from 'react'
import type { SampleFilter } from '../../../contract/filter.ts'
import { DEFAULT_REVIEWER, type Reviewer, SETTLED } from '../../../contract/review.ts'
import { orpc } from '../../api.ts'
import { useUrlFilter } from '../../routes.ts'
import { useKept } from '../../ui/index.ts'

interface Choice {
  id: number
  /** Nobody else's tags show, nor any run's name. */
  isBlind: boolean
}

const NOBODY: readonly Reviewer[] = []

export function useReviewers(): readonly Reviewer[] {
  return useQuery(orpc.review.reviewers.list.queryOptions()).data ?? NOBODY
}

/** Who is at this window. A new one starts with the last choice, and is not moved by another window's. */
export function useMe(): Choice & { choose(change: Partial<Choice>): void } {
  const [here, keepHere] = useKept<Choice>('reviewer')
  const [last, keepLast] = useKept<Choice>('reviewer', localStorage)
  const me = here ?? last ?? { id: DEFAULT_REVIEWER, isBlind: false }
  useEffect(() => void (here ?? keepHere(me)))
  return {
    ...me,
    choose(change) {
      for (const keep of [keepHere, keepLast]) keep({ ...me, ...change })
    },
  }
}

/** Whose name the edits on this page carry: in the queue of disagreements, they are the settled result. */
export function useAuthor(): number {
  const { id, isBlind } = useMe()
  return useUrlFilter().reviewer === SETTLED && !isBlind ? SETTLED : id
}

/** The filter to ask with. In blind mode it counts and shows this reviewer's work alone. */
export function useVisibleFilter(filter: SampleFilter): SampleFilter {
  const { id, isBlind } = useMe()
  return useMemo(() => (isBlind ? { ...filter, reviewer: id, disputed: undefined } : filter), [filter, id, isBlind])
}

export const HIDDEN_RUN = 'Hidden run'
