import { LRUCache } from 'lru-cache'
import { filterToText, type SampleFilter, withoutRun } from '../../contract/filter.ts'
import type { LookAt } from '../../contract/looks.ts'
import type { Database } from '../store/database.ts'
import { changedSince, datasetOf, latestRevision, listedIds } from '../store/filter-facts.ts'
import type { StoredProbe } from '../store/probes.ts'
import { membersOf } from '../store/review-sets.ts'
import { runsAlongside } from '../store/series.ts'
import { ColumnStore } from './column-store.ts'
import { FilteredRows } from './filtered-rows.ts'
import { HistoryColumns } from './history-columns.ts'
import { placesIn, samplesWithIds } from './listed-samples.ts'
import { LookColumns } from './look-columns.ts'
import { probeColumns, probesAbout } from './probe-columns.ts'
import type { ResultColumns } from './result-columns.ts'
import { ReviewColumns } from './review-columns.ts'
import type { SampleColumns } from './sample-columns.ts'
import { expressionMisses, replyMisses, traceMisses } from './word-search.ts'

interface Loaded {
  samples: SampleColumns
  /** By run id; 0 is no run. */
  results: LRUCache<number, ResultColumns>
  /** By run and reviewer. */
  reviews: LRUCache<string, ReviewColumns>
  looks: Partial<Record<LookAt, LookColumns>>
  /** By the runs of the steps. */
  histories: LRUCache<string, HistoryColumns>
}

const DATASETS_KEPT = 2
const RUNS_KEPT = 8

/**
 * Answers filters from columns in memory. They load on first use, and before each answer catch up with the
 * change log, so the writes of every process show at once.
 */
export class SampleIndex {
  readonly store: ColumnStore
  readonly #db: Database
  readonly #datasets = new LRUCache<number, Loaded>({ max: DATASETS_KEPT })
  readonly #filtered = new LRUCache<string, FilteredRows>({ max: 4 })
  #revision = 0

  constructor(db: Database, store: ColumnStore = new ColumnStore(db)) {
    this.#db = db
    this.store = store
  }

  /** In the filter's order. An unfiltered list does not wait for the columns to load, so a grid shows at once. */
  ids(filter: SampleFilter): Int32Array {
    const { dataset, run } = filter
    const datasetId = datasetOf(this.#db, filter)
    const isLoaded = this.#datasets.peek(datasetId)?.results.has(run ?? 0)
    if (isLoaded || filterToText(filter) !== filterToText({ dataset, run })) return this.select(filter).ids()
    return listedIds(this.#db, datasetId, run)
  }

  select(filter: SampleFilter): FilteredRows {
    // One transaction, so that the log and the tables are read at one moment.
    return this.#db.transaction(() => {
      this.#catchUp()
      // The change log does not tell when a series gains or loses a step, or a run a probe.
      const steps = filter.run ? runsAlongside(this.#db, filter.run, filter.since) : []
      const datasetId = datasetOf(this.#db, filter)
      const probes = filter.run ? probesAbout(this.#db, filter.run) : []
      const key = `${filterToText(filter)} ${steps} ${probes.map(({ runId }) => runId)}`
      const filtered =
        this.#filtered.get(key) ?? this.#evaluate(datasetId, filter.run ? filter : withoutRun(filter), steps, probes)
      this.#filtered.set(key, filtered)
      return filtered
    })()
  }

  #evaluate(
    datasetId: number,
    filter: SampleFilter,
    steps: readonly number[],
    probes: readonly StoredProbe[],
  ): FilteredRows {
    const db = this.#db
    const loaded = this.#datasets.get(datasetId) ?? {
      samples: this.store.samples(datasetId),
      results: new LRUCache({ max: RUNS_KEPT }),
      reviews: new LRUCache({ max: RUNS_KEPT }),
      looks: {} as Loaded['looks'],
      histories: new LRUCache({ max: 2 }),
    }
    this.#datasets.set(datasetId, loaded)
    const { samples } = loaded
    const resultsOf = (runId: number | undefined): ResultColumns => {
      const columns = loaded.results.get(runId ?? 0) ?? this.store.results(datasetId, samples, runId)
      loaded.results.set(runId ?? 0, columns)
      return columns
    }
    const { run, versus, words, traceWords, opening, replyOver, reviewer, set, ids } = filter
    const whose = `${run} ${reviewer}`
    const reviews =
      loaded.reviews.get(whose) ?? new ReviewColumns(db, samples, { run: run ?? null, reviewer: reviewer ?? null })
    loaded.reviews.set(whose, reviews)
    const history =
      steps.length > 0 ? (loaded.histories.get(`${steps}`) ?? new HistoryColumns(db, samples, steps)) : null
    if (history) loaded.histories.set(`${steps}`, history)
    const queue = set
      ? placesIn(
          samples,
          membersOf(db, set).map(({ sampleId }) => sampleId),
        )
      : null
    const listed = ids?.length ? placesIn(samples, samplesWithIds(db, datasetId, ids)) : null
    const likeness = (rows: Int32Array): Float64Array => {
      const at = filter.lookAt ?? 'target'
      loaded.looks[at] ??= new LookColumns(db, samples, datasetId, at)
      return loaded.looks[at].likeness(filter, rows)
    }
    return new FilteredRows(filter, {
      likeness: filter.like || filter.looks ? likeness : null,
      samples,
      results: resultsOf(run),
      reviews,
      queue,
      history,
      probes:
        probes.length > 0 || filter.changedUnder || filter.sameUnder ? probeColumns(db, samples, run, probes) : null,
      other: versus ? resultsOf(versus) : null,
      searches: [
        ...[queue, listed].flatMap((places) => (places ? [Uint8Array.from(places, (place) => Number(place < 0))] : [])),
        ...(words ? [expressionMisses(samples, words)] : []),
        ...(run && traceWords ? [traceMisses(db, samples, run, traceWords)] : []),
        ...(run && (opening || replyOver !== undefined) ? [replyMisses(db, samples, run, filter)] : []),
      ],
    })
  }

  #catchUp(): void {
    const db = this.#db
    const latest = latestRevision(db)
    const since = this.#revision
    this.#revision = latest
    if (latest === since || this.#datasets.size === 0) return
    this.#filtered.clear()
    for (const id of changedSince(db, since, 'dataset')) this.#datasets.delete(id)
    const runIds = changedSince(db, since, 'run')
    const sampleIds = changedSince(db, since, 'sample')
    for (const { samples, results, reviews, histories } of this.#datasets.values()) {
      if (runIds.length > 0) histories.clear()
      for (const id of runIds) results.delete(id)
      const own = sampleIds.filter((id) => samples.rowOf(id) >= 0)
      if (own.length === 0) continue
      samples.read(own)
      // After a bulk change, reading a run again when it is next wanted is quicker than patching every run now.
      for (const kept of [results, reviews, histories]) {
        if (own.length > samples.ids.length / RUNS_KEPT) kept.clear()
        for (const columns of kept.values()) columns.read(own)
      }
    }
  }
}

/** The ids of the samples that pass, in the filter's order. It reads the whole dataset: call it in a child or a command. */
export function filteredSampleIds(db: Database, filter: SampleFilter): number[] {
  return [...new SampleIndex(db).ids(filter)]
}

/** After an import, so that the grid's first counts need not wait for them. */
export function prepareColumns(db: Database, { datasetId, runId }: { datasetId: number; runId?: number }): void {
  const index = new SampleIndex(db)
  index.select({ dataset: datasetId, run: runId })
  index.store.save()
}
