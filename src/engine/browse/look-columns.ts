import type { SampleFilter } from '../../contract/filter.ts'
import type { LookAt } from '../../contract/looks.ts'
import { InputError } from '../../core/errors.ts'
import { clustersOf } from '../../core/looks/clusters.ts'
import { dotOf, lengthOf } from '../../core/looks/vectors.ts'
import type { Database } from '../store/database.ts'
import {
  descriptionEmbedding,
  embeddingsIn,
  embeddingsOfSamples,
  hasUnclustered,
  saveClusters,
} from '../store/embeddings.ts'
import type { SampleColumns } from './sample-columns.ts'

/** The embeddings of one dataset's targets, or of its images. */
export class LookColumns {
  readonly #db: Database
  readonly #samples: SampleColumns
  readonly #vectors: Int8Array[]
  readonly #lengths: Float64Array
  /** For each row the place of its vector, which the expressions of one target share, or -1. */
  readonly #places: Int32Array

  constructor(db: Database, samples: SampleColumns, datasetId: number, at: LookAt) {
    const stored = embeddingsIn(db, datasetId, at)
    const placeOf = new Map(stored.map(({ id }, place) => [id, place]))
    this.#db = db
    this.#samples = samples
    this.#vectors = stored.map(({ vector }) => vector)
    this.#lengths = new Float64Array(this.#vectors.map(lengthOf))
    this.#places = new Int32Array(samples.ids.length).fill(-1)
    samples.eachRow(embeddingsOfSamples(db, datasetId, at), (row, [, id]) => {
      this.#places[row] = placeOf.get(id) ?? -1
    })
  }

  /**
   * For each of these rows its cosine with the filter's sample or description, and NaN where either has no embedding.
   * A target's further expressions lose 2, or the first screen would show one target many times.
   */
  likeness({ like, looks = '' }: SampleFilter, rows: Int32Array): Float64Array {
    const query = like
      ? this.#vectors[this.#places[this.#samples.rowOf(like)] ?? -1]
      : descriptionEmbedding(this.#db, looks)
    if (!query && !like)
      throw new InputError(
        `"${looks}" has no embedding yet. Rank by it once in the grid, or with the command look-alikes.`,
      )
    const likeness = new Float64Array(this.#places.length).fill(Number.NaN)
    if (!query) return likeness
    const length = lengthOf(query)
    const cosines = this.#lengths.map((own, place) => dotOf(this.#vectors[place] as Int8Array, query) / own / length)
    const own = like ? this.#samples.rowOf(like) : -1
    const isShown = new Uint8Array(cosines.length)
    const rate = (row: number): void => {
      const place = this.#places[row] as number
      if (place < 0) return
      likeness[row] = (cosines[place] as number) - 2 * (isShown[place] as number)
      isShown[place] = 1
    }
    if (rows.includes(own)) rate(own)
    for (const row of rows) if (row !== own) rate(row)
    return likeness
  }
}

/** Groups all of a dataset's targets afresh, if any is new. No result enters, so findings may search the groups. */
export function clusterTargets(db: Database, datasetId: number): void {
  const stored = hasUnclustered(db, datasetId) ? embeddingsIn(db, datasetId, 'target') : []
  const clusters = clustersOf(stored.map(({ vector }) => vector))
  const pairs = stored.map(({ id }, at): [number, number] => [id, clusters[at] as number])
  db.transaction(() => saveClusters(db, datasetId, pairs)).immediate()
}
