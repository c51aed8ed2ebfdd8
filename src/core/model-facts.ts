/** What an embedded model's code was compared with the reference implementation on. */
export const PROOF_TEXT = {
  'real-weights': 'Checked against the reference on its real weights',
  'random-weights': 'Checked against the reference on random weights only',
  'layout-only': 'Checked only on a stand-in with the same inputs and outputs',
} as const
