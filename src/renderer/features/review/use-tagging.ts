import { useQuery } from '@tanstack/react-query'
import type { Tag } from '../../../contract/review.ts'
import { orpc } from '../../api.ts'
import { plural, useHeldKeys, useShortcuts, useToast } from '../../ui/index.ts'
import { useEdits, useUndoKeys } from '../edits/Edits.tsx'
import { useAuthor } from './use-reviewer.ts'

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
  /** Called at the key, so it may also bring the samples into view. */
  sampleIds(): number[]
  /** Of two panels on one page, only one may have the keys. */
  hasKeys?: boolean
}

const NO_TAGS: readonly Tag[] = []

/** A short name for a selection, which may hold a whole run. */
function checksum(ids: readonly number[]): number {
  return ids.reduce((sum, id) => (Math.imul(sum, 1_000_003) + id) | 0, 0)
}

export function useTags(): readonly Tag[] {
  return useQuery(orpc.review.tags.list.queryOptions()).data ?? NO_TAGS
}

/** Tags and marks the target, by the functions returned and by keyboard. */
export function useTagging({ runId, sampleIds, hasKeys = true }: Target): Tagging {
  const { data: tags = NO_TAGS, isPending, isLoadingError } = useQuery(orpc.review.tags.list.queryOptions())
  const edits = useEdits()
  const reviewerId = useAuthor()
  const toast = useToast()
  useHeldKeys(isPending, isLoadingError)
  useUndoKeys()

  const change = (
    edit: { kind: 'tag'; tagId: number; on?: boolean } | { kind: 'reviewed'; on?: boolean },
    describe: (samples: string, isOn: boolean | undefined) => string,
  ): void => {
    const ids = sampleIds()
    if (ids.length === 0) {
      toast('Choose a sample first.')
      return
    }
    edits.save({
      action: { kind: 'review', change: { runId, reviewerId, edits: [{ ...edit, sampleIds: ids }] } },
      about: [edit.kind === 'tag' ? `tag ${edit.tagId}` : 'mark', runId, reviewerId, checksum(ids)].join(' '),
      label(action) {
        const [stated] = action.kind === 'review' ? action.change.edits : []
        const { sampleIds, on } = stated && stated.kind !== 'note' ? stated : { ...edit, sampleIds: ids }
        return describe(plural(sampleIds.length, 'sample'), on)
      },
      announces: ids.length > 1,
    })
  }

  const tagging: Tagging = {
    tags,
    canApply: (tag) => runId !== null || tag.scope === 'sample',
    setTag: (tag, on) =>
      change({ kind: 'tag', tagId: tag.id, on }, (samples, isOn) =>
        isOn === undefined
          ? `Toggled “${tag.name}” on ${samples}`
          : isOn
            ? `Tagged ${samples} “${tag.name}”`
            : `Removed “${tag.name}” from ${samples}`,
      ),
    setReviewed: (on) =>
      change(
        { kind: 'reviewed', on },
        (samples, isOn) => `Marked ${samples} as ${isOn === false ? 'not ' : ''}reviewed`,
      ),
  }

  const tagKeys = tags
    .filter(({ digit }) => digit !== null)
    .map((tag) => ({
      keys: String(tag.digit),
      label: tag.name,
      run: () =>
        tagging.canApply(tag) ? tagging.setTag(tag) : toast(`“${tag.name}” is about a prediction. Choose a run first.`),
    }))
  useShortcuts('Tag', hasKeys ? tagKeys : [])
  useShortcuts(
    'Review',
    hasKeys ? [{ keys: 'r', label: 'Mark as reviewed, or not', run: () => tagging.setReviewed() }] : [],
  )
  return tagging
}
