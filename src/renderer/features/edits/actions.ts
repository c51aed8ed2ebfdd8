import type { Label, NewSample } from '../../../contract/annotate.ts'
import type { Change } from '../../../contract/review.ts'
import { api } from '../../api.ts'

/** One edit of people's work, as data: it names its samples, its run and its reviewer when the key is pressed. */
export type Action =
  | { kind: 'review'; change: Change }
  | { kind: 'label'; sampleId: number; change: Partial<Label> }
  | { kind: 'add'; sample: NewSample }
  | { kind: 'remove'; sampleId: number }

/** A toggle becomes the value that it means. It is then safe to send again, whether or not it arrived. */
export async function resolved(action: Action): Promise<Action> {
  if (action.kind !== 'review' || action.change.edits.every((edit) => edit.kind === 'note' || edit.on !== undefined))
    return action
  return { kind: 'review', change: await api.review.resolve(action.change) }
}

/** Answers with the action that reverses it. */
export async function perform(action: Action): Promise<Action> {
  switch (action.kind) {
    case 'review':
      return { kind: 'review', change: await api.review.apply(action.change) }
    case 'label': {
      const { sampleId, change } = action
      const before = Object.entries(await api.annotate.change({ sampleId, change }))
      return { ...action, change: Object.fromEntries(before.filter(([field]) => field in change)) }
    }
    case 'add':
      return { kind: 'remove', ...(await api.annotate.add(action.sample)) }
    case 'remove':
      return { kind: 'add', sample: await api.annotate.remove({ sampleId: action.sampleId }) }
  }
}
