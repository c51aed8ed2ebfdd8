import { ByImage, type Interval, rateOf } from './statistics.ts'

/** How many to draw from each stratum: one at least, and then always from the one that is furthest below its share. */
export function allocate(populations: readonly number[], size: number): number[] {
  const total = populations.reduce((sum, population) => sum + population, 0)
  const wanted = Math.min(size, total)
  const strata = populations.map((population) => ({ drawn: 1, due: (population * wanted) / total }))
  for (let left = wanted - strata.length; left > 0; left--)
    strata.reduce((most, next) => (next.due - next.drawn > most.due - most.drawn ? next : most)).drawn++
  return strata.map(({ drawn }) => drawn)
}

export interface Observation {
  image: number
  stratum: number
  /** From 0 to 1. */
  value: number
}

export interface StratifiedMean {
  share: number | null
  interval: Interval | null
  /** Of the strata that have an observation. */
  population: number
}

/** Each observation is weighted by what it stands for. */
export function stratifiedMean(observations: readonly Observation[], populations: readonly number[]): StratifiedMean {
  const strata = [...Map.groupBy(observations, ({ stratum }) => stratum)].map(([stratum, members]) => ({
    members,
    population: populations[stratum] as number,
  }))
  const population = strata.reduce((sum, stratum) => sum + stratum.population, 0)
  // Scaled to add up to Kish's effective size, which unequal weights make smaller than the count.
  const squares = strata.reduce((sum, stratum) => sum + stratum.population ** 2 / stratum.members.length, 0)
  const hits = new ByImage()
  for (const stratum of strata) {
    const weight = strata.length === 1 ? 1 : ((stratum.population / stratum.members.length) * population) / squares
    for (const { image, value } of stratum.members) hits.add(image, value * weight, weight)
  }
  const { accuracy, interval } = rateOf(hits)
  return { share: accuracy, interval, population }
}

/** Newcombe's interval for the first share less the second, from the intervals of two independent draws. */
export function differenceOfShares(
  a: Omit<StratifiedMean, 'population'>,
  b: Omit<StratifiedMean, 'population'>,
): { difference: number | null; interval: Interval | null } {
  if (a.share === null || b.share === null) return { difference: null, interval: null }
  const difference = a.share - b.share
  if (!a.interval || !b.interval) return { difference, interval: null }
  const below = Math.hypot(a.share - a.interval[0], b.interval[1] - b.share)
  const above = Math.hypot(a.interval[1] - a.share, b.share - b.interval[0])
  return { difference, interval: [difference - below, difference + above] }
}
