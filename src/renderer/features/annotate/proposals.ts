import { type UseQueryOptions, useQueries, useQueryClient } from '@tanstack/react-query'
import type { FolderPicture } from '../../../contract/annotate.ts'
import type { PinnedSettings } from '../../../core/config/settings.ts'
import type { Trace } from '../../../core/pipeline/trace.ts'
import { api } from '../../api.ts'

/** Words that wait for a box: an unlabelled sample's, or with no `sampleId` those carried over from the last picture. */
export interface Task {
  words: string
  sampleId?: number
}

const PICTURES_AHEAD = 3

export function proposalOptions(
  picture: FolderPicture,
  words: string,
  settings: PinnedSettings,
): UseQueryOptions<Trace> {
  return {
    queryKey: ['proposal', picture.id, picture.size, words, settings],
    async queryFn({ signal }) {
      const trace = await api.traces.ground({ picture: picture.id, query: words, settings }, { signal })
      if (trace.error) throw new Error(trace.error.message)
      if (trace.image?.width === picture.size?.width && trace.image?.height === picture.size?.height) return trace
      throw new Error("The picture's file has changed size, so a box on it would be misplaced.")
    },
    staleTime: 'static',
    retryOnMount: false,
  }
}

/** Asks for the proposals of the pictures to come, one at a time. Leaving the page stops it. */
export function useProposalsAhead(
  upcoming: readonly FolderPicture[],
  tasksOf: (picture: FolderPicture) => Task[],
  settings: PinnedSettings,
): void {
  const queries = useQueryClient()
  const wanted = upcoming
    .slice(0, PICTURES_AHEAD + 1)
    .filter(({ isMissing }) => !isMissing)
    .flatMap((picture) =>
      [...new Set(tasksOf(picture).map(({ words }) => words))].map((words) =>
        proposalOptions(picture, words, settings),
      ),
    )
    .slice(0, 2 * PICTURES_AHEAD)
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
