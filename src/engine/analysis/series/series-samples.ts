import type { SampleFilter } from '../../../contract/filter.ts'
import type { Checkpoint, SeriesRequest } from '../../../contract/series.ts'
import { InputError } from '../../../core/errors.ts'
import { formatCount } from '../../../core/format.ts'
import { courseOf, type History, historyOf } from '../../../core/series/history.ts'
import { ByImage } from '../../../core/statistics/statistics.ts'
import type { HistoryColumns } from '../../browse/history-columns.ts'
import type { SampleColumns } from '../../browse/sample-columns.ts'
import { SampleIndex } from '../../browse/sample-index.ts'
import { selectsByResults } from '../../runs/choose-samples.ts'
import type { Database } from '../../store/database.ts'
import { findSeries, type Series } from '../../store/series.ts'

/** The steps of a series that were asked for, on the samples that all of them have scored. It reads the whole dataset. */
export class SeriesSamples {
  readonly db: Database
  readonly index: SampleIndex
  readonly series: Series
  readonly checkpoints: Checkpoint[]
  readonly last: Checkpoint
  /** The grid's filter for them, without a run. */
  readonly filter: SampleFilter
  readonly columns: SampleColumns
  /** Of the shared samples, in the columns. */
  readonly rows: Int32Array
  readonly #history: HistoryColumns

  constructor(db: Database, { seriesId, since, filter = {} }: SeriesRequest, index = new SampleIndex(db)) {
    if (selectsByResults(filter))
      throw new InputError(
        'This filter chooses samples by their results or their reviews, which would bend the curve. Filter by what is known of a sample beforehand, such as its split or its words.',
      )
    this.db = db
    this.index = index
    this.series = findSeries(db, seriesId)
    const { name, checkpoints, datasetId } = this.series
    this.last = checkpoints.at(-1) as Checkpoint
    this.checkpoints = checkpoints.filter(({ step }) => step >= (since ?? 0))
    if (this.checkpoints.length === 0)
      throw new InputError(
        `${name} has no step from ${formatCount(since)} on. Its last is ${formatCount(this.last.step)}.`,
      )

    const { run, dataset, sort, ...conditions } = filter
    this.filter = { dataset: datasetId, ...conditions, since }
    const { samples, history, rows } = index.select({ ...this.filter, run: this.last.runId }).passing
    this.columns = samples
    this.#history = history as HistoryColumns
    this.rows = rows.filter((row) => this.#history.isShared(row))
  }

  get ids(): number[] {
    return Array.from(this.rows, (row) => this.columns.ids[row] as number)
  }

  /** For each step, its right answers in these rows. */
  hitsIn(rows: Iterable<number>): ByImage[] {
    const { codes } = this.columns.images
    return this.#history.hits.map((hits) => {
      const sums = new ByImage()
      for (const row of rows) sums.add(codes[row] as number, hits[row] as number)
      return sums
    })
  }

  /** `from` is a place among the steps. */
  historyIn(row: number, from = 0): History {
    return historyOf(courseOf(this.#history.hits.slice(from).map((hits) => hits[row] as number)))
  }
}
