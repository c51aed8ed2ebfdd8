/** Why a sample is left out of a probe, each as the end of "Skipped: 12…". */
export const SKIPS = {
  'not-english': 'not in English, which the word lists are',
  writing: 'with writing or a number, which a mirror turns round',
  'own-side': "with somebody's own left or right",
  clock: 'placed by a clock face or a compass',
  'other-sense': 'where "right" or "left" may not mean a side',
  'unclear-side': 'with a shortened or misspelt side',
  counting: 'counted along a row from no named side',
  frame: "about the image's edge or centre",
  'one-word': 'of a single word',
  'short-words': 'with no word of four Latin letters or more',
  'no-subject': 'with no clear subject',
  'subject-alone': 'with nothing but the subject',
  'no-target': 'with no target',
  'large-target': 'with a target that covers most of the image',
  'no-paraphrase': 'with no other wording from the chat model',
  relabelled: 'with another label than the probe was made from',
} as const
export type Skip = keyof typeof SKIPS

export interface Skipped {
  skip: Skip
}

export function isSkipped(made: unknown): made is Skipped {
  return typeof made === 'object' && made !== null && 'skip' in made
}
