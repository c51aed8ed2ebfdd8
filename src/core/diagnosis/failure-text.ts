import type { Miss } from '../scoring/miss.ts'
import type { Blame } from '../scoring/score.ts'

export const BLAME_TEXT: Record<Blame, { label: string; meaning: string }> = {
  error: { label: 'Error', meaning: 'A stage failed, so the model gave no answer' },
  'no-concepts': { label: 'No concepts', meaning: 'There was nothing to ask the detector for' },
  'not-detected': { label: 'Not detected', meaning: 'No detected box touches the target' },
  'loose-box': { label: 'Loose box', meaning: 'The best detected box overlaps the target, but not enough' },
  'too-small': { label: 'Too small', meaning: 'The area filter dropped every correct box' },
  suppressed: { label: 'Suppressed', meaning: 'Non-maximum suppression dropped every correct box' },
  'no-answer': { label: 'No answer', meaning: 'The system gave neither a box nor a reply' },
  unreadable: { label: 'Unreadable', meaning: 'The reply held no valid answer' },
  rejected: { label: 'Rejected', meaning: 'No object was chosen, though the target could have been' },
  undescribed: {
    label: 'Not shortlisted',
    meaning: 'The correct candidate was not among the few that the method describes, checks or numbers',
  },
  'wrong-pick': { label: 'Wrong pick', meaning: 'A correct candidate was on the shortlist, and another was chosen' },
  'wrong-box': { label: 'Wrong box', meaning: 'The box is wrong, and there are no candidates to say why' },
}

export const MISS_TEXT: Record<Miss, { label: string; meaning: string }> = {
  'no-box': { label: 'No box', meaning: 'A box is missing, or has no area' },
  'other-object': { label: 'Another object', meaning: 'It fits another labelled object of the picture' },
  part: { label: 'A part', meaning: 'At least 80% of it lies inside the true box' },
  'too-large': { label: 'Too large', meaning: 'It holds at least 80% of the true box' },
  shifted: { label: 'Shifted', meaning: 'It overlaps the true box by an IoU above 0.1' },
  elsewhere: { label: 'Elsewhere', meaning: 'It is on neither the target nor another labelled object' },
}
