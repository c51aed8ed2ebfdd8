import type { Label, LabelChange, NewSample, Settlement } from '../../../contract/annotate.ts'
import type { VerdictRequest } from '../../../contract/audit.ts'
import type { Change } from '../../../contract/review.ts'
import { api } from '../../api.ts'

/** One edit of people's work, as data: it names its samples, its run and its reviewer when the key is pressed. */
export type Action =
  | { kind: 'review'; change: Change; isResolved?: boolean }
  | { kind: 'label'; sampleId: number; change: Partial<Label>; wantsMask?: boolean }
  | { kind: 'add'; sample: NewSample & { wantsMask?: boolean } }
  | { kind: 'remove'; sampleId: number }
  | { kind: 'verdict'; verdict: VerdictRequest }
  | { kind: 'settle'; settlements: Settlement[] }
  | { kind: 'revert'; changes: LabelChange[] }

/** A toggle becomes the value that it means. It is then safe to send again, whether or not it arrived. */
export async function resolved(action: Action): Promise<Action> {
  if (action.kind !== 'review' || action.isResolved || action.change.edits.some(({ kind }) => kind === 'note'))
    return action
  return { kind: 'review', change: await api.review.resolve(action.change), isResolved: true }
}

/** A resolved change that changes nothing has arrived before, with its reply lost. Its undo is then its opposite. */
function undoOf(change: Change, answered: Change): Change {
  const own = answered.edits.at(-1)
  if (own?.kind === 'note' || own?.sampleIds.length !== 0) return answered
  return { ...change, edits: change.edits.map((edit) => (edit.kind === 'note' ? edit : { ...edit, on: !edit.on })) }
}

/** Answers with the action that reverses it. */
export async function perform(action: Action): Promise<Action> {
  switch (action.kind) {
    case 'review': {
      const answered = await api.review.apply(action.change)
      return { kind: 'review', change: action.isResolved ? undoOf(action.change, answered) : answered }
    }
    case 'label': {
      const { kind, sampleId, change, wantsMask } = action
      const before = Object.entries(await api.annotate.change({ sampleId, change, wantsMask }))
      return { kind, sampleId, change: Object.fromEntries(before.filter(([field]) => field in change)) }
    }
    case 'add':
      return { kind: 'remove', ...(await api.annotate.add(action.sample)) }
    case 'remove':
      return { kind: 'add', sample: await api.annotate.remove({ sampleId: action.sampleId }) }
    case 'verdict':
      return { kind: 'revert', changes: await api.audit.judge(action.verdict) }
    case 'settle':
      return { kind: 'revert', changes: await api.annotate.settle({ settlements: action.settlements }) }
    case 'revert':
      return { kind: 'revert', changes: await api.audit.revert({ changes: action.changes }) }
  }
}
