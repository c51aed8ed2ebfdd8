/** Who is right on a sample: a 1 or a 0 for each run, in their order. */
export type Pattern = `${0 | 1}${string}`

export const PATTERN = /^[01]{2,}$/

export interface PatternCount {
  pattern: Pattern
  samples: number
}

export function patternAt(runs: readonly { correct: Uint8Array }[], row: number): Pattern {
  return runs.map(({ correct }) => correct[row]).join('') as Pattern
}

const rightIn = (pattern: string): number => pattern.replaceAll('0', '').length

/** From wrong in all to right in all. Of those between, only the ones that occur. */
export function countPatterns(runs: readonly { correct: Uint8Array }[]): PatternCount[] {
  const counts = new Uint32Array(2 ** runs.length)
  for (let row = 0; row < (runs[0]?.correct.length ?? 0); row++) {
    let bits = 0
    for (let place = 0; place < runs.length; place++) bits = 2 * bits + (runs[place]?.correct[row] as number)
    ;(counts[bits] as number)++
  }
  return Array.from(counts, (samples, bits) => ({
    pattern: bits.toString(2).padStart(runs.length, '0') as Pattern,
    samples,
  }))
    .filter(({ pattern, samples }) => samples > 0 || rightIn(pattern) % runs.length === 0)
    .sort((a, b) => rightIn(a.pattern) - rightIn(b.pattern) || b.pattern.localeCompare(a.pattern))
}

export function patternInWords(pattern: string, names: readonly string[]): string {
  const [wrong, right] = ['0', '1'].map((mark) => names.filter((_, place) => pattern[place] === mark)) as [
    string[],
    string[],
  ]
  if (right.length === 0) return 'Wrong in all'
  if (wrong.length === 0) return 'Right in all'
  const listed = (some: string[]): string => new Intl.ListFormat('en-GB').format(some)
  return right.length <= wrong.length ? `Only ${listed(right)} right` : `Only ${listed(wrong)} wrong`
}
