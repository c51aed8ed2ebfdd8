import { type UseQueryOptions, useQueries, useQueryClient } from '@tanstack/react-query'
import type { FolderImage } from '../../../contract/annotate.ts'
import type { PinnedSettings } from '../../../core/config/settings.ts'
import type { Trace } from '../../../core/pipeline/trace.ts'
import { api } from '../../api.ts'

/** Words that wait for a box: an unlabelled sample's, or with no `sampleId` those carried over from the last image. */
export interface Task {
  words: string
  sampleId?: number
}

const IMAGES_AHEAD = 3

export function proposalOptions(image: FolderImage, words: string, settings: PinnedSettings): UseQueryOptions<Trace> {
  return {
    queryKey: ['proposal', image.id, image.size, words, settings],
    async queryFn({ signal }) {
      const trace = await api.traces.ground({ image: image.id, query: words, settings }, { signal })
      if (trace.error) throw new Error(trace.error.message)
      if (trace.image?.width === image.size?.width && trace.image?.height === image.size?.height) return trace
      throw new Error("The image's file has changed size, so a box on it would be misplaced.")
    },
    staleTime: 'static',
    retryOnMount: false,
  }
}

/** Asks for the proposals of the images to come, one at a time. Leaving the page stops it. */
export function useProposalsAhead(
  upcoming: readonly FolderImage[],
  tasksOf: (image: FolderImage) => Task[],
  settings: PinnedSettings,
): void {
  const queries = useQueryClient()
  const wanted = upcoming
    .slice(0, IMAGES_AHEAD + 1)
    .filter(({ isMissing }) => !isMissing)
    .flatMap((image) =>
      [...new Set(tasksOf(image).map(({ words }) => words))].map((words) => proposalOptions(image, words, settings)),
    )
    .slice(0, 2 * IMAGES_AHEAD)
  const firstOpen = wanted.findIndex(({ queryKey }) => queries.getQueryData(queryKey) === undefined)
  // After a failure the rest wait too, since they would most likely fail alike.
  useQueries({
    queries: wanted.map((options, place) => ({
      ...options,
      enabled: place === firstOpen,
      notifyOnChangeProps: 'all' as const,
    })),
  })
}
