/** How often raters agreed on yes or no, and how often they would by chance. */
export interface Agreement {
  observed: number
  chance: number
}

const mean = <Item>(items: readonly Item[], valueFor: (item: Item) => number): number =>
  items.reduce((sum, item) => sum + valueFor(item), 0) / items.length

/** Cohen's: each of the two has a rate of their own. */
export function agreementOfTwo(pairs: readonly (readonly boolean[])[]): Agreement {
  const [first, second] = [0, 1].map((rater) => mean(pairs, (pair) => Number(pair[rater]))) as [number, number]
  return {
    observed: mean(pairs, ([a, b]) => Number(a === b)),
    chance: first * second + (1 - first) * (1 - second),
  }
}

/** Fleiss's: all share one rate. Each item has two ratings or more, and every item weighs the same. */
export function agreementOfMany(items: readonly (readonly boolean[])[]): Agreement {
  const counts = items.map((ratings) => ({ all: ratings.length, yes: ratings.filter(Boolean).length }))
  const rate = mean(counts, ({ all, yes }) => yes / all)
  return {
    observed: mean(counts, ({ all, yes }) => 1 - (2 * yes * (all - yes)) / (all * (all - 1))),
    chance: rate ** 2 + (1 - rate) ** 2,
  }
}

/** Of one question, or pooled over several. Null with no items, or where everyone always gave one answer. */
export function kappaOf(...agreements: Agreement[]): number | null {
  const room = mean(agreements, ({ chance }) => 1 - chance)
  return room > 0 ? mean(agreements, ({ observed, chance }) => observed - chance) / room : null
}
