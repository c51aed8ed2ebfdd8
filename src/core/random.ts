/** Mulberry32: the same numbers in [0, 1) for a seed on every machine. Subsets depend on it, so it never changes. */
export function seededRandom(seed: number): () => number {
  let state = seed | 0
  return () => {
    state = (state + 0x6d2b79f5) | 0
    let mixed = Math.imul(state ^ (state >>> 15), state | 1)
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61)
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32
  }
}

/** Numbers that depend on the seed and the names alone, and not on what else is drawn. */
export function randomFor(seed: number, ...names: string[]): () => number {
  // FNV-1a.
  let state = 0x811c9dc5
  for (const character of [seed, ...names].join('\0'))
    state = Math.imul(state ^ (character.codePointAt(0) as number), 0x01000193)
  return seededRandom(state)
}

export function seededShuffle<Item>(items: readonly Item[], seed: number): Item[] {
  const random = seededRandom(seed)
  return items
    .map((item) => ({ item, rank: random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item)
}

/** A repeatable random subset, in the items' order. A smaller one lies within a larger one of the same seed. */
export function seededSubset<Item>(items: readonly Item[], size: number, seed: number): Item[] {
  const drawn = new Set(seededShuffle([...items.keys()], seed).slice(0, size))
  return items.filter((_, index) => drawn.has(index))
}
