import { expect } from 'vitest'

/** Turns every number into a matcher, so that `toMatchObject` compares to nine significant digits or so. */
export function near(expected, key) {
  // Least squares leaves a rounding error where the counts give exactly zero.
  if (key === 'difference') return expect.closeTo(expected, 12)
  if (typeof expected === 'number') return expect.closeTo(expected, 8 - Math.log10(Math.abs(expected) || 1))
  if (Array.isArray(expected)) return expected.map((value) => near(value))
  return Object.fromEntries(Object.entries(expected).map(([name, value]) => [name, near(value, name)]))
}

export const labelsOf = ({ caveats }) => caveats.map(({ label }) => label)

export const sampleId = (db, sourceId) =>
  db.prepare('SELECT min(id) FROM samples WHERE source_id = ?').pluck().get(sourceId)
