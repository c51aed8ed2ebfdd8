import { useMutation } from '@tanstack/react-query'
import type { ComponentProps, ReactNode } from 'react'
import { useLocation } from 'wouter'
import type { SampleFilter } from '../../../contract/filter.ts'
import { api } from '../../api.ts'
import { routes } from '../../routes.ts'
import { Button, useHeldKeys } from '../../ui/index.ts'

/** Opens the first sample of a queue that is not reviewed, or the grid of one that is finished. */
export function QueueButton({ queue, ...look }: ComponentProps<typeof Button> & { queue: SampleFilter }): ReactNode {
  const [, navigate] = useLocation()
  const open = useMutation({
    mutationFn: () => api.browse.neighbours({ filter: queue, sampleId: null }),
    meta: { keepsQueries: true },
    onSuccess: ({ nextFailure }) => navigate(nextFailure ? routes.sample(nextFailure, queue) : routes.browse(queue)),
  })
  useHeldKeys(open.isPending, open.isError)
  return <Button {...look} isPending={open.isPending} onPress={() => open.mutate()} />
}
