import { type QueryClient, useQueryClient } from '@tanstack/react-query'
import { Undo2 } from 'lucide-react'
import { createContext, type ReactNode, use, useEffect, useLayoutEffect, useState, useSyncExternalStore } from 'react'
import { orpc } from '../../api.ts'
import {
  Button,
  examples,
  explained,
  IconButton,
  Notice,
  useShortcuts,
  useToast,
  WorkspaceKey,
} from '../../ui/index.ts'
import type { Action } from './actions.ts'
import { EditQueue, type EditState, labelOf, type Unsaved } from './edit-queue.ts'
import './edits.css'

/** Options for a query whose data is edited. A copy from an earlier visit may lack an edit, and the next would build on it. */
export const EDITABLE = { gcTime: 0 }

const QueueContext = createContext<EditQueue | null>(null)

export function useEdits(): EditQueue {
  const queue = use(QueueContext)
  if (!queue) throw new Error('Edits is missing above this component.')
  return queue
}

export function useEditState(): EditState {
  const { subscribe, state } = useEdits()
  return useSyncExternalStore(subscribe, state)
}

export function useUnsaved(slot: string): Unsaved | undefined {
  const queue = useEdits()
  return useSyncExternalStore(queue.subscribe, () => queue.unsaved(slot))
}

export function useUndoKeys(): void {
  const { undo, redo } = useEdits()
  useShortcuts('Edit', [
    { keys: 'Mod+z', label: 'Undo a tag, a note or a change to a label', run: undo },
    { keys: 'Mod+Shift+z', label: 'Redo', run: redo },
  ])
}

export function UndoButton(): ReactNode {
  return <IconButton icon={Undo2} label="Undo" isDisabled={!useEditState().canUndo} onPress={useEdits().undo} />
}

function refresh(queries: QueryClient, { kind }: Action): Promise<unknown> {
  if (kind !== 'review') return queries.invalidateQueries()
  // Reports are only marked stale: reloading them at each key would slow tagging down.
  void queries.invalidateQueries({ refetchType: 'none' })
  for (const queryKey of [orpc.browse.key(), orpc.reviewSets.key()]) void queries.invalidateQueries({ queryKey })
  return queries.invalidateQueries({ queryKey: orpc.review.key() })
}

/** Keeps the queue of edits and each reviewer's history from page to page. */
export function Edits({ reviewerId, children }: { reviewerId: number; children: ReactNode }): ReactNode {
  const queries = useQueryClient()
  const toast = useToast()
  const workspace = use(WorkspaceKey)
  const [queue] = useState(
    () =>
      new EditQueue({
        prefix: `${workspace} unsaved `,
        refresh: (action) => refresh(queries, action),
        say: (message, undo) => toast(message, { action: undo && { label: 'Undo', run: undo } }),
        complain: (what, error) => toast(`${what} ${explained(error)}`, { tone: 'bad' }),
      }),
  )
  useLayoutEffect(() => queue.setReviewer(reviewerId), [queue, reviewerId])
  useEffect(() => queue.resume(), [queue])
  return (
    <QueueContext value={queue}>
      <FailedEdits />
      {children}
    </QueueContext>
  )
}

/** It stays on every page until the edits are saved or given up. */
function FailedEdits(): ReactNode {
  const queue = useEdits()
  const failed = useEditState().unsaved.filter(({ state }) => state === 'failed')
  if (failed.length === 0) return null
  const forAll = (act: (edit: Unsaved) => void) => (): void => failed.forEach(act)
  const actions = (
    <div className="row">
      <Button size="small" variant="primary" onPress={forAll((edit) => queue.retry(edit))}>
        Save again
      </Button>
      <Button size="small" onPress={forAll((edit) => queue.discard(edit))}>
        Discard
      </Button>
    </div>
  )
  return (
    <div className="failed-edits">
      <Notice
        tone="bad"
        title={`Not saved: ${examples(
          failed.map((edit) => labelOf(edit)),
          2,
        )}`}
        action={actions}
      >
        {explained(failed[0]?.error)}
      </Notice>
    </div>
  )
}
