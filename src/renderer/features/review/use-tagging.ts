import { useQuery } from '@tanstack/react-query'
import type { Edit, Tag } from '../../../contract/review.ts'
import { orpc } from '../../api.ts'
import { plural, useShortcuts, useToast } from '../../ui/index.ts'
import { useReviewHistory } from './ReviewHistory.tsx'

export interface Tagging {
  /** Archived ones too. */
  tags: readonly Tag[]
  canApply(tag: Tag): boolean
  /** Without `on`, these two toggle. */
  setTag(tag: Tag, on?: boolean): void
  setReviewed(on?: boolean): void
}

interface Target {
  runId: number | null
  sampleIds(): number[] | Promise<number[]>
  /** Of two panels on one page, only one may have the keys. */
  hasKeys?: boolean
}

const NO_TAGS: readonly Tag[] = []

export function useTags(): readonly Tag[] {
  return useQuery(orpc.review.tags.list.queryOptions()).data ?? NO_TAGS
}

/** Tags and marks the target, by the functions returned and by keyboard. */
export function useTagging({ runId, sampleIds, hasKeys = true }: Target): Tagging {
  const tags = useTags()
  const history = useReviewHistory()
  const toast = useToast()

  const change = async (
    edit: { kind: 'tag'; tagId: number; on?: boolean } | { kind: 'reviewed'; on?: boolean },
    describe: (samples: string, isOn: boolean) => string,
  ): Promise<void> => {
    const ids = sampleIds()
    await history.apply({
      runId,
      edit: Promise.resolve(ids).then((found): Edit | null =>
        found.length > 0 ? { ...edit, sampleIds: found } : null,
      ),
      describe: (inverse) =>
        inverse.kind === 'note' ? '' : describe(plural(inverse.sampleIds.length, 'sample'), !inverse.on),
      announce: Array.isArray(ids) && ids.length > 1,
    })
  }

  const tagging: Tagging = {
    tags,
    canApply: (tag) => runId !== null || tag.scope === 'sample',
    setTag: (tag, on) =>
      void change({ kind: 'tag', tagId: tag.id, on }, (samples, isOn) =>
        isOn ? `Tagged ${samples} “${tag.name}”` : `Removed “${tag.name}” from ${samples}`,
      ),
    setReviewed: (on) =>
      void change({ kind: 'reviewed', on }, (samples, isOn) => `Marked ${samples} as ${isOn ? '' : 'not '}reviewed`),
  }

  const tagKeys = tags
    .filter(({ digit }) => digit !== null)
    .map((tag) => ({
      keys: String(tag.digit),
      label: tag.name,
      run: () =>
        tagging.canApply(tag) ? tagging.setTag(tag) : toast(`“${tag.name}” is about a prediction. Choose a run first.`),
    }))
  const reviewKeys = [
    { keys: 'r', label: 'Mark as reviewed, or not', run: () => tagging.setReviewed() },
    { keys: 'Mod+z', label: 'Undo a tag, mark or note', run: history.undo },
    { keys: 'Mod+Shift+z', label: 'Redo', run: history.redo },
  ]
  useShortcuts('Tag', hasKeys ? tagKeys : [])
  useShortcuts('Review', hasKeys ? reviewKeys : [])
  return tagging
}
