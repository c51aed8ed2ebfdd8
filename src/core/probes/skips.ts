/** Why a sample is left out of a probe, each as the end of "12 were skipped because…". */
export const SKIPS = {
  'not-english': 'they are not in English, and the word lists are',
  writing: 'they name writing or a number, which a mirror turns round',
  'own-side': "they name a person's or an animal's own left or right",
  clock: 'they place the target by a clock face or a compass',
  'other-sense': '"right" or "left" may not mean a side in them',
  'unclear-side': 'they shorten or misspell a side',
  counting: 'they count along a row without saying from which side',
  frame: "they speak of the image's edge or centre",
  'one-word': 'they have a single word',
  'short-words': 'they have no word of four Latin letters or more',
  'no-subject': 'they name no subject',
  'subject-alone': 'they are their subject alone already',
  'no-target': 'they have no target',
  'large-target': 'their target covers most of the image',
  'no-paraphrase': 'the chat model gave no other wording',
  relabelled: 'their label is not the one that the probe was made from',
} as const
export type Skip = keyof typeof SKIPS

export interface Skipped {
  skip: Skip
}

export function isSkipped(made: unknown): made is Skipped {
  return typeof made === 'object' && made !== null && 'skip' in made
}
