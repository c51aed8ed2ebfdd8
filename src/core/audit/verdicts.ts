import type { Box } from '../geometry/box.ts'

/** What a reviewer can say of a label. */
export const LABEL_VERDICTS = ['fine', 'wrong-box', 'wrong-words', 'ambiguous', 'drop'] as const
export type LabelVerdict = (typeof LABEL_VERDICTS)[number]

export const LABEL_VERDICT_TEXT: Record<LabelVerdict, { label: string; meaning: string }> = {
  fine: { label: 'Fine', meaning: 'The words name this object alone' },
  'wrong-box': { label: 'Wrong box', meaning: 'Another object, or badly drawn' },
  'wrong-words': { label: 'Wrong words', meaning: 'The box stays, and gets other words' },
  ambiguous: { label: 'Ambiguous', meaning: 'Other objects count as right too' },
  drop: { label: 'Drop', meaning: 'It cannot be mended, and is not scored' },
}

interface Changes {
  truth: Box[] | null
  expression: string | null
  also: Box[] | null
  excluded: boolean
}

/** What a correction amounts to, the weightiest first. One that changes nothing is `fine`. */
export function verdictsIn({ truth, expression, also, excluded }: Changes): [LabelVerdict, ...LabelVerdict[]] {
  const holds = { drop: excluded, 'wrong-box': truth, 'wrong-words': expression, ambiguous: also }
  const [first = 'fine', ...rest] = (Object.keys(holds) as (keyof typeof holds)[]).filter((verdict) => holds[verdict])
  return [first, ...rest]
}
