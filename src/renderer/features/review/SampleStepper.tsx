import { keepPreviousData, useQuery, useQueryClient } from '@tanstack/react-query'
import { ChevronLeft, ChevronRight, SkipForward } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { useLocation } from 'wouter'
import type { Neighbours } from '../../../contract/browse.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import { orpc } from '../../api.ts'
import { useUrlFilter } from '../../routes.ts'
import { Button, formatCount, IconButton, Tooltip, useShortcuts, useToast } from '../../ui/index.ts'
import { rememberPlace } from './place.ts'

type Direction = 'previous' | 'next' | 'nextFailure'

export interface SampleNavigation {
  /** Undefined while it loads, and when the filter names no dataset or run. */
  neighbours: Neighbours | undefined
  hasRun: boolean
  go(direction: Direction): void
}

export const ALL_REVIEWED = 'No other failure in this view is waiting for review.'

/** Steps through the filter in the address, or the one given, and binds the keys for it. */
export function useSampleNavigation(
  sampleId: number,
  hrefOf: (sampleId: number) => string,
  given?: SampleFilter,
): SampleNavigation {
  const urlFilter = useUrlFilter()
  const filter = given ?? urlFilter
  const [, navigate] = useLocation()
  const queries = useQueryClient()
  const toast = useToast()
  const hasRun = filter.run !== undefined
  const enabled = hasRun || filter.dataset !== undefined
  const options = orpc.browse.neighbours.queryOptions({ input: { filter, sampleId } })
  const { data: neighbours } = useQuery({ ...options, enabled, placeholderData: keepPreviousData })
  useEffect(() => rememberPlace(filter, sampleId), [filter, sampleId])

  const go = (direction: Direction): void => {
    if (!enabled) return
    queries.fetchQuery(options).then(
      ({ [direction]: target }) => {
        // Replacing keeps the way back to the grid one step long.
        if (target !== null) navigate(hrefOf(target), { replace: true })
        else if (direction === 'nextFailure') toast(ALL_REVIEWED)
      },
      (error: Error) => toast(error.message, { tone: 'bad' }),
    )
  }
  useShortcuts('Move', [
    { keys: 'ArrowLeft', label: 'Previous sample', run: () => go('previous') },
    { keys: 'ArrowRight', label: 'Next sample', run: () => go('next') },
    { keys: 'n', label: 'Next unreviewed failure', run: () => go('nextFailure'), isDisabled: !hasRun },
  ])
  return { neighbours, hasRun, go }
}

export function SampleStepper({ navigation: { neighbours, hasRun, go } }: { navigation: SampleNavigation }): ReactNode {
  if (!neighbours) return null
  const { position, total, previous, next } = neighbours
  return (
    <div className="row">
      <IconButton icon={ChevronLeft} label="Previous sample" isDisabled={!previous} onPress={() => go('previous')} />
      <span className="muted number">
        {position === null ? '–' : formatCount(position + 1)} of {formatCount(total)}
      </span>
      <IconButton icon={ChevronRight} label="Next sample" isDisabled={!next} onPress={() => go('next')} />
      {hasRun && <NextFailureButton onPress={() => go('nextFailure')} />}
    </div>
  )
}

export function NextFailureButton({ onPress, size }: { onPress(): void; size?: 'small' }): ReactNode {
  return (
    <Tooltip text="The next failure in this view that is not reviewed (N)">
      <Button size={size} icon={SkipForward} onPress={onPress}>
        Next failure
      </Button>
    </Tooltip>
  )
}
