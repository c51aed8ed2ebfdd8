import { examples, formatCount } from '../format.ts'

const LISTED = 5

/** "step 100", "steps 0, 100 and 5,000" */
export function stepsInWords(steps: readonly number[]): string {
  const written = steps.map(formatCount)
  const list = written.length > LISTED ? examples(written, LISTED - 1) : new Intl.ListFormat('en-GB').format(written)
  return `${steps.length === 1 ? 'step' : 'steps'} ${list}`
}

/** Each warning once, with the steps that have it. */
export function warningsByStep(steps: readonly { step: number; warnings: readonly string[] }[]): string[] {
  const all = steps.flatMap(({ step, warnings }) => warnings.map((warning) => ({ step, warning })))
  return [...Map.groupBy(all, ({ warning }) => warning)].map(([warning, own]) => {
    const isEverywhere = own.length > 1 && own.length === steps.length
    return `At ${isEverywhere ? 'every step' : stepsInWords(own.map(({ step }) => step))}: ${warning}`
  })
}

/** At most so many, evenly spread, with the first and the last. */
export function spread<Item>(items: readonly Item[], most: number): Item[] {
  if (items.length <= most) return [...items]
  return Array.from({ length: most }, (_, at) => items[Math.round((at * (items.length - 1)) / (most - 1))] as Item)
}
