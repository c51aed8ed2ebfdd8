import type { Colours } from '../colours.ts'
import type { Miss } from './miss.ts'
import type { Blame } from './score.ts'

/** Blues lose the target in detection, purples in filtering, warm colours in selection. */
export const BLAME_TEXT: Record<Blame, { label: string; meaning: string; colour: Colours }> = {
  error: { label: 'Error', meaning: 'A stage failed, so the model gave no answer', colour: ['#5b6472', '#8a94a3'] },
  'no-concepts': {
    label: 'No concepts',
    meaning: 'There was nothing to ask the detector for',
    colour: ['#332288', '#8577e0'],
  },
  'not-detected': {
    label: 'Not detected',
    meaning: 'No detected box touches the target',
    colour: ['#0072b2', '#2f8fd6'],
  },
  'loose-box': {
    label: 'Loose box',
    meaning: 'The best detected box overlaps the target, but not enough',
    colour: ['#56b4e9', '#88ccee'],
  },
  'too-small': {
    label: 'Too small',
    meaning: 'The area filter dropped every correct box',
    colour: ['#aa4499', '#c566b5'],
  },
  suppressed: {
    label: 'Suppressed',
    meaning: 'Non-maximum suppression dropped every correct box',
    colour: ['#d9a0c4', '#e8b8d8'],
  },
  'no-answer': {
    label: 'No box',
    meaning: 'The system gave neither a box nor a reply',
    colour: ['#8a94a3', '#8a94a3'],
  },
  unreadable: { label: 'Unreadable', meaning: 'The reply held no valid answer', colour: ['#999933', '#999933'] },
  rejected: {
    label: 'Rejected',
    meaning: 'No object was chosen, though the target could have been',
    colour: ['#882255', '#cc6677'],
  },
  undescribed: {
    label: 'Not shortlisted',
    meaning: 'The correct candidate was not among the few that the method describes, checks or numbers',
    colour: ['#e6b422', '#ddcc77'],
  },
  'wrong-pick': {
    label: 'Wrong pick',
    meaning: 'A correct candidate was on the shortlist, and another was chosen',
    colour: ['#d55e00', '#f07f3c'],
  },
  'wrong-box': {
    label: 'Wrong box',
    meaning: 'The box is wrong, and there are no candidates to say why',
    colour: ['#a86a3d', '#c9905f'],
  },
}

/** These two name no stage and no cause, so a screen names the kind of miss in their place. */
export function isBlameless(blame: string | null): boolean {
  return blame === 'wrong-box' || blame === 'no-answer'
}

export const MISS_TEXT: Record<Miss, { label: string; meaning: string }> = {
  'no-box': { label: 'No box', meaning: 'A box is missing, or has no area' },
  'other-object': { label: 'Another object', meaning: 'It fits another labelled object of the image' },
  part: { label: 'A part', meaning: 'At least 80% of it lies inside the ground-truth box' },
  'too-large': { label: 'Too large', meaning: 'It holds at least 80% of the ground-truth box' },
  shifted: { label: 'Shifted', meaning: 'It overlaps the ground-truth box by an IoU above 0.1' },
  elsewhere: { label: 'Elsewhere', meaning: 'It is on neither the target nor another labelled object' },
}
