/** `{name}` stands for a value. A replacement may use the placeholders of the text that it replaces. */
export interface Prompt {
  text: string
  /** Without these placeholders the model would not be told what it is asked about. `a|b` is either. */
  needs?: string[]
}

export const STEPS =
  'Think in numbered steps, each on its own line that starts with "Reasoning Step 1:", "Reasoning Step 2:" and so on.'

/** Those that several methods use. */
export const SHARED_PROMPTS = {
  weighEvidence: {
    text: 'In the evidence, "detector" is how well an object detector finds that the candidate matches the query, and "check" is how likely a vision model thinks it that a crop of the candidate shows the query; both run from 0 to 1. Taken together, the evidence favours candidate {leader}.',
  },
  answerOne: {
    text: 'End with a last line of the form "Answer: <number>", giving the number of the one candidate that fits best.',
  },
  answerOneOrNone: {
    text: 'End with a last line of the form "Answer: <number>", giving the number of the one candidate that fits best, or "Answer: none" if no candidate fits.',
  },
  answerSet: {
    text: 'The query may mean one object, several or none. End with a last line that lists every candidate it means, such as "Answer: 0, 3", or "Answer: none".',
  },
} satisfies Record<string, Prompt>

const PLACEHOLDER = /\{(\w+)\}/g

export function placeholdersOf(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].map((match) => match[1] as string)
}

/** One pass, so that braces inside a query or a reply stay text. */
export function fill(template: string, values: Record<string, string>): string {
  return template.replace(PLACEHOLDER, (whole, name: string) =>
    Object.hasOwn(values, name) ? `${values[name]}` : whole,
  )
}
