import { createHash } from 'node:crypto'

/** Of tokens that each follow their own distribution. */
export function logLikelihood(distributions: readonly Float32Array[], ids: readonly number[]): number {
  return ids.reduce((sum, id, index) => sum + (distributions[index]?.[id] as number), 0)
}

function probabilityOfAny(distribution: Float32Array, ids: Iterable<number>): number {
  return [...ids].reduce((sum, id) => sum + Math.exp(distribution[id] as number), 0)
}

/** Greedy at temperature 0. Otherwise a draw that depends on `seed` alone. */
export function pickToken(distribution: Float32Array, temperature: number, seed: string): number {
  let best = 0
  for (let id = 1; id < distribution.length; id++)
    if ((distribution[id] as number) > (distribution[best] as number)) best = id
  if (temperature === 0) return best
  const weights = distribution.map((value) => Math.exp((value - (distribution[best] as number)) / temperature))
  const draw = createHash('sha256').update(seed).digest().readUInt32BE() / 2 ** 32
  let left = draw * weights.reduce((sum, weight) => sum + weight)
  for (const [id, weight] of weights.entries()) {
    left -= weight
    if (left < 0) return id
  }
  return best
}

/**
 * The log-likelihood of each option, given the distribution before each of its tokens and the one after its last.
 * An option that begins a longer one ("1" and "10") counts only as far as the model would not go on.
 */
export function optionScores(options: readonly number[][], distributions: readonly Float32Array[][]): number[] {
  return options.map((ids, option) => {
    const own = distributions[option] as Float32Array[]
    const longer = options.filter((other) => other.length > ids.length && ids.every((id, at) => other[at] === id))
    const onward = new Set(longer.map((other) => other[ids.length] as number))
    return logLikelihood(own, ids) + Math.log1p(-Math.min(1, probabilityOfAny(own[ids.length] as Float32Array, onward)))
  })
}
