import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { ChevronLeft, ChevronRight, SkipForward } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { Link, useLocation } from 'wouter'
import type { Neighbours } from '../../../contract/browse.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import { api, orpc } from '../../api.ts'
import { routes, useUrlFilter } from '../../routes.ts'
import {
  Button,
  explained,
  formatCount,
  IconButton,
  ProgressBar,
  Tooltip,
  useKeysAfter,
  useShortcuts,
  useToast,
} from '../../ui/index.ts'
import { rememberPlace } from './place.ts'
import { useVisibleFilter } from './use-reviewer.ts'

type Direction = 'previous' | 'next' | 'nextFailure'

export interface SampleNavigation {
  /** Undefined while it loads, and when the filter names no dataset or run. */
  neighbours: Neighbours | undefined
  hasRun: boolean
  /** Set in a review set's queue. */
  queue?: SampleFilter | undefined
  go(direction: Direction): void
}

export function allReviewed({ set }: SampleFilter): string {
  return `No other ${set ? 'sample of this set' : 'failure in this view'} is waiting for review.`
}

/** Steps through the filter in the address, or the one given, and binds the keys for it. */
export function useSampleNavigation(
  sampleId: number,
  hrefOf: (sampleId: number) => string,
  given?: SampleFilter,
): SampleNavigation {
  const urlFilter = useUrlFilter()
  const filter = given ?? urlFilter
  const [, navigate] = useLocation()
  const toast = useToast()
  const hasRun = filter.run !== undefined
  const enabled = hasRun || filter.dataset !== undefined
  const visible = useVisibleFilter(filter)
  const keysAfter = useKeysAfter()
  const options = orpc.browse.neighbours.queryOptions({ input: { filter: visible, sampleId } })
  const { data: neighbours } = useQuery({ ...options, enabled, placeholderData: keepPreviousData })
  useEffect(() => rememberPlace(filter, sampleId), [filter, sampleId])

  const go = (direction: Direction): void => {
    if (!enabled) return
    // A read of its own: the shared query is cancelled whenever an edit lands.
    const moving = api.browse.neighbours({ filter: visible, sampleId }).then(({ [direction]: target }) => {
      // Replacing keeps the way back to the grid one step long.
      if (target !== null) navigate(hrefOf(target), { replace: true })
      else if (direction === 'nextFailure') toast(allReviewed(filter))
      return target !== null
    })
    moving.catch((error) => toast(explained(error), { tone: 'bad' }))
    keysAfter(moving)
  }
  useShortcuts('Move', [
    { keys: 'ArrowLeft', label: 'Previous sample', run: () => go('previous') },
    { keys: 'ArrowRight', label: 'Next sample', run: () => go('next') },
    { keys: 'n', label: 'Next unreviewed failure', run: () => go('nextFailure'), isDisabled: !hasRun },
  ])
  return { neighbours, hasRun, go, queue: filter.set ? visible : undefined }
}

export function SampleStepper({
  navigation: { neighbours, hasRun, go, queue },
}: {
  navigation: SampleNavigation
}): ReactNode {
  if (!neighbours) return null
  const { position, total, previous, next } = neighbours
  return (
    <div className="row">
      {queue && <QueueProgress filter={queue} />}
      <IconButton icon={ChevronLeft} label="Previous sample" isDisabled={!previous} onPress={() => go('previous')} />
      <span className="muted number">
        {position === null ? '–' : formatCount(position + 1)} of {formatCount(total)}
      </span>
      <IconButton icon={ChevronRight} label="Next sample" isDisabled={!next} onPress={() => go('next')} />
      {hasRun && <NextFailureButton isQueue={queue !== undefined} onPress={() => go('nextFailure')} />}
    </div>
  )
}

function QueueProgress({ filter }: { filter: SampleFilter }): ReactNode {
  const progress = useQuery(orpc.browse.counts.queryOptions({ input: { filter } })).data?.progress
  if (!progress || !filter.set) return null
  const { failures: all, reviewed } = progress
  return (
    <Link href={routes.review(filter.set)} className="queue-progress" title="The set's report">
      <ProgressBar
        label="Reviewed"
        value={all > 0 ? reviewed / all : 1}
        detail={`${formatCount(reviewed)} of ${formatCount(all)}`}
      />
    </Link>
  )
}

export function NextFailureButton({
  onPress,
  isQueue,
  size,
}: {
  onPress(): void
  isQueue: boolean
  size?: 'small'
}): ReactNode {
  return (
    <Tooltip text={`The next ${isQueue ? 'sample of this set' : 'failure in this view'} that is not reviewed (N)`}>
      <Button size={size} icon={SkipForward} onPress={onPress}>
        {isQueue ? 'Next to review' : 'Next failure'}
      </Button>
    </Tooltip>
  )
}
