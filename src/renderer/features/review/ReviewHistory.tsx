import { useMutation, useQueryClient } from '@tanstack/react-query'
import { createContext, type ReactNode, use, useRef, useState } from 'react'
import type { Change, Edit } from '../../../contract/review.ts'
import { api, orpc } from '../../api.ts'
import { useToast } from '../../ui/index.ts'

interface Step {
  /** What the user did, such as `Tagged 3 samples "Wrong label"`. */
  label: string
  /** Reverses it; among the undone steps, repeats it. */
  change: Change
  /** Consecutive steps with the same key are undone as one. */
  mergeKey?: string | undefined
}

interface Request extends Pick<Step, 'mergeKey'> {
  runId: number | null
  /** Null when there turns out to be nothing to edit. */
  edit: Edit | Promise<Edit | null>
  describe(inverse: Edit): string
  /** Shows the label, with a way to undo. */
  announce?: boolean
}

interface History {
  /** Resolves to whether the edit is on disk. */
  apply(request: Request): Promise<boolean>
  undo(): void
  redo(): void
  canUndo: boolean
}

const STEPS_KEPT = 200

const HistoryContext = createContext<History | null>(null)

export function useReviewHistory(): History {
  const history = use(HistoryContext)
  if (!history) throw new Error('ReviewHistory is missing above this component.')
  return history
}

/** Makes review edits in the order of the keys pressed, and keeps their undo from page to page. */
export function ReviewHistory({ children }: { children: ReactNode }): ReactNode {
  const queries = useQueryClient()
  const toast = useToast()
  const { done, undone } = useRef({ done: [] as Step[], undone: [] as Step[] }).current
  const [canUndo, setCanUndo] = useState(false)

  const { mutate, mutateAsync } = useMutation({
    scope: { id: 'review' },
    meta: { keepsQueries: true },
    mutationFn: (work: () => Promise<void>) => work(),
    onSettled() {
      setCanUndo(done.length > 0)
      // Reports are only marked stale: reloading them at each key would slow tagging down.
      void queries.invalidateQueries({ refetchType: 'none' })
      for (const queryKey of [orpc.review.key(), orpc.browse.key()]) void queries.invalidateQueries({ queryKey })
    },
  })

  const travel = (from: Step[], to: Step[], verb: 'undo' | 'redo'): void =>
    mutate(async () => {
      const step = from.pop()
      if (!step) return toast(`Nothing to ${verb}.`)
      to.push({ label: step.label, change: await api.review.apply(step.change) })
      toast(`${verb === 'undo' ? 'Undone' : 'Redone'}: ${step.label}`)
    })
  const undo = (): void => travel(done, undone, 'undo')

  const record = async ({ runId, edit: wanted, describe, announce, mergeKey }: Request): Promise<void> => {
    const edit = await wanted
    if (!edit) return
    const change = await api.review.apply({ runId, edits: [edit] })
    const label = describe(change.edits.at(-1) ?? edit)
    const last = done.at(-1)
    if (mergeKey && last?.mergeKey === mergeKey) last.change.edits.unshift(...change.edits)
    else done.push({ label, change, mergeKey })
    done.splice(0, done.length - STEPS_KEPT)
    undone.length = 0
    if (announce) toast(label, { action: { label: 'Undo', run: undo } })
  }

  const history: History = {
    apply: (request) =>
      mutateAsync(() => record(request)).then(
        () => true,
        () => false,
      ),
    undo,
    redo: () => travel(undone, done, 'redo'),
    canUndo,
  }
  return <HistoryContext value={history}>{children}</HistoryContext>
}
