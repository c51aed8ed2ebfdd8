import { seededRandom, seededSubset } from '../random.ts'
import { dotOf, lengthOf, quantised } from './vectors.ts'

const MOST_CLUSTERS = 48
/** The centres are fitted to so many vectors at most, in so many rounds. */
const FITTED = 4000
const ROUNDS = 12

interface Centre {
  vector: Int8Array
  length: number
}

const centreAt = (vector: Int8Array): Centre => ({ vector, length: lengthOf(vector) })

function nearest(vector: Int8Array, centres: readonly Centre[]): { place: number; cosine: number } {
  let [place, best] = [0, -Infinity]
  for (const [at, centre] of centres.entries()) {
    const fit = dotOf(vector, centre.vector) / centre.length
    if (fit > best) [place, best] = [at, fit]
  }
  return { place, cosine: best / lengthOf(vector) }
}

function meanDirectionOf(vectors: readonly Int8Array[]): Float32Array {
  const mean = new Float32Array(vectors[0]?.length ?? 0)
  for (const vector of vectors) {
    const scale = 1 / lengthOf(vector) / vectors.length
    for (let at = 0; at < mean.length; at++) (mean[at] as number) += scale * (vector[at] as number)
  }
  return mean
}

/** Each new centre is drawn far from the earlier ones, as in k-means++. */
function firstCentres(vectors: readonly Int8Array[], count: number): Centre[] {
  const random = seededRandom(0)
  const distances = vectors.map(() => 2)
  return Array.from({ length: count }, () => {
    let left = random() * distances.reduce((sum, distance) => sum + distance, 0)
    const drawn = vectors.find((_, at) => {
      left -= distances[at] as number
      return left <= 0
    })
    const centre = centreAt(drawn ?? (vectors[0] as Int8Array))
    for (const [at, vector] of vectors.entries())
      distances[at] = Math.min(distances[at] as number, Math.max(0, 1 - nearest(vector, [centre]).cosine))
    return centre
  })
}

/** Each vector's cluster by spherical k-means, numbered from 1 with the largest first. The same vectors give the same. */
export function clustersOf(vectors: readonly Int8Array[]): number[] {
  if (vectors.length === 0) return []
  const drawn = seededSubset(vectors, FITTED, 0)
  // All embeddings of images share one large part, which would drown their differences.
  const mean = meanDirectionOf(drawn)
  const centred = (vector: Int8Array): Int8Array => {
    const length = lengthOf(vector)
    return quantised(mean.map((shared, at) => (vector[at] as number) / length - shared))
  }
  const fitted = drawn.map(centred)
  let centres = firstCentres(fitted, Math.min(MOST_CLUSTERS, Math.ceil(Math.sqrt(vectors.length / 2))))
  for (let round = 0; round < ROUNDS; round++) {
    const members = Map.groupBy(fitted, (vector) => nearest(vector, centres).place)
    centres = [...members.values()].map((own) => centreAt(quantised(meanDirectionOf(own))))
  }
  const places = vectors.map((vector) => nearest(centred(vector), centres).place)
  const bySize = [...Map.groupBy(places, (place) => place)].sort((a, b) => b[1].length - a[1].length)
  const numbers = new Map(bySize.map(([place], rank) => [place, rank + 1]))
  return places.map((place) => numbers.get(place) as number)
}
