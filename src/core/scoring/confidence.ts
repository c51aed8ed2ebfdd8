export interface CoveragePoint {
  /** The share of the samples whose score is at least `minScore`. */
  coverage: number
  accuracy: number
  /** Null for the last point, which also holds the answers without a score. */
  minScore: number | null
}

const POINTS = 50

/** Accuracy when only the surest answers are kept. Equal scores are never split. Empty where no answer has a score. */
export function accuracyByCoverage(results: readonly { score: number | null; correct: number }[]): CoveragePoint[] {
  if (results.every(({ score }) => score === null)) return []
  const rank = (score: number | null): number => score ?? -Number.MAX_VALUE
  const sorted = results.toSorted((a, b) => rank(b.score) - rank(a.score))
  const points: CoveragePoint[] = []
  let hits = 0
  for (const [index, { score, correct }] of sorted.entries()) {
    hits += correct
    const coverage = (index + 1) / sorted.length
    const isDue = coverage === 1 || coverage - (points.at(-1)?.coverage ?? 0) >= 1 / POINTS
    if (isDue && sorted[index + 1]?.score !== score)
      points.push({ coverage, accuracy: hits / (index + 1), minScore: score })
  }
  return points
}
