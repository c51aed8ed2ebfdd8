import { type UseQueryResult, useQueries, useQuery } from '@tanstack/react-query'
import { useEffect } from 'react'
import { useLocation } from 'wouter'
import type { Correction } from '../../../contract/annotate.ts'
import type { AuditItem, QueueEntry, VerdictRequest } from '../../../contract/audit.ts'
import { LABEL_VERDICT_TEXT, verdictsIn } from '../../../core/audit/verdicts.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { useHeldKeys, useShortcuts } from '../../ui/index.ts'
import { EDITABLE, useEditState, useEdits } from '../edits/Edits.tsx'
import { useMe } from '../review/use-reviewer.ts'
import { imageUrl } from '../trace/image-url.ts'

/** So many samples are loaded ahead, with their images. */
const AHEAD = 3

export interface AuditQueue {
  entries: UseQueryResult<QueueEntry[]>
  /** -1 while the address names no sample of the queue. */
  place: number
  item: UseQueryResult<AuditItem> | undefined
  /** This reviewer's verdict on the sample, while it is on its way to the database. */
  unsaved: VerdictRequest | undefined
  judged: number
  /** The next that this reviewer has not judged. */
  next: QueueEntry | undefined
  go(entry: { sampleId: number } | undefined): void
  judge(correction: Correction, reason: string): void
  undo(): void
}

export function sourceOf({ imageId, size }: AuditItem): string | null {
  return imageUrl({ id: imageId ?? 0, name: '', size, isMissing: imageId === null })
}

export function verdictInWords(correction: Correction): string {
  return verdictsIn(correction)
    .map((verdict) => LABEL_VERDICT_TEXT[verdict].label)
    .join(', ')
}

/** Walks an audit. A verdict moves on at once, while it is still being saved. */
export function useAuditQueue(setId: number, sampleId: number): AuditQueue {
  const [, navigate] = useLocation()
  const { id: reviewerId, isBlind } = useMe()
  const edits = useEdits()
  const reader = { setId, reviewerId, isBlind }
  const entries = useQuery(orpc.audit.queue.queryOptions({ input: reader, ...EDITABLE }))
  const sent = useEditState().unsaved.flatMap(({ action }) =>
    action.kind === 'verdict' && action.verdict.reviewerId === reviewerId ? action.verdict : [],
  )
  const all = entries.data ?? []
  const place = all.findIndex((entry) => entry.sampleId === sampleId)
  const isOpen = (entry: QueueEntry): boolean => !entry.own && !sent.some((one) => one.sampleId === entry.sampleId)
  const coming = [...all.slice(place + 1), ...all.slice(0, Math.max(place, 0))].filter(isOpen).slice(0, AHEAD)
  const loaded = useQueries({
    queries: (place < 0 ? [] : [all[place] as QueueEntry, ...coming]).map((entry) =>
      orpc.audit.item.queryOptions({ input: { ...reader, sampleId: entry.sampleId }, ...EDITABLE }),
    ),
  })
  const [item] = loaded
  const sources = loaded.flatMap(({ data }) => (data && sourceOf(data)) ?? []).join(' ')
  useEffect(() => {
    for (const source of sources.split(' ')) if (source) new Image().src = source
  }, [sources])
  useHeldKeys(item ? item.isPending : entries.data?.length !== 0, entries.isError || item?.isError)

  const go: AuditQueue['go'] = (entry) => entry && navigate(routes.audit(setId, entry.sampleId), { replace: true })
  async function walk(verb: 'undo' | 'redo'): Promise<void> {
    const action = await edits.walk(verb)
    if (action?.kind === 'verdict') go(all.find((entry) => entry.sampleId === action.verdict.sampleId))
  }
  useShortcuts('Edit', [
    { keys: 'Mod+z', label: 'Undo a verdict, and return to its sample', run: () => walk('undo') },
    { keys: 'Mod+Shift+z', label: 'Redo', run: () => walk('redo') },
  ])
  return {
    entries,
    place,
    item,
    unsaved: sent.findLast((one) => one.sampleId === sampleId),
    judged: all.length - all.filter(isOpen).length,
    next: coming[0],
    go,
    undo: () => void walk('undo'),
    judge(correction, reason) {
      edits.save({
        slot: `verdict ${sampleId} ${reviewerId}`,
        action: { kind: 'verdict', verdict: { sampleId, reviewerId, correction, reason, isBlind } },
        label: `${verdictInWords(correction)} for “${all[place]?.expression}”`,
      })
      go(coming[0])
    },
  }
}
