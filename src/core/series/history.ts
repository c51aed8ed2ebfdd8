export const HISTORIES = ['always', 'never', 'learned', 'forgotten', 'unstable'] as const
export type History = (typeof HISTORIES)[number]

export const HISTORY_TEXT: Record<History, { label: string; meaning: string }> = {
  always: { label: 'Always right', meaning: 'Right at every step' },
  never: { label: 'Never right', meaning: 'Wrong at every step' },
  learned: { label: 'Learned', meaning: 'One change, from wrong to right' },
  forgotten: { label: 'Forgotten', meaning: 'One change, from right to wrong' },
  unstable: { label: 'Unstable', meaning: 'Two changes or more' },
}

/** How one sample's verdict went through the steps of a series. */
export interface Course {
  changes: number
  endsCorrect: boolean
}

export function historyOf({ changes, endsCorrect }: Course): History {
  if (changes === 0) return endsCorrect ? 'always' : 'never'
  if (changes === 1) return endsCorrect ? 'learned' : 'forgotten'
  return 'unstable'
}

/** `hits` has 1 or 0 for each step, in order. */
export function courseOf(hits: readonly number[]): Course {
  return { changes: hits.filter((hit, at) => at > 0 && hit !== hits[at - 1]).length, endsCorrect: hits.at(-1) === 1 }
}
