import { LRUCache } from 'lru-cache'
import { filterToQuery, type SampleFilter, withoutRun } from '../../contract/filter.ts'
import { InputError } from '../../core/errors.ts'
import type { Database } from '../store/database.ts'
import { ResultColumns } from './result-columns.ts'
import { SampleColumns } from './sample-columns.ts'
import { Selection } from './selection.ts'
import { expressionMisses, traceMisses } from './word-search.ts'

interface Loaded {
  samples: SampleColumns
  /** By run id; 0 is no run. */
  results: LRUCache<number, ResultColumns>
}

const DATASETS_KEPT = 2
const RUNS_KEPT = 8

/**
 * Answers filters from columns in memory. They load on first use, and before each answer catch up with the
 * change log, so the writes of every process show at once.
 */
export class SampleIndex {
  readonly #db: Database
  readonly #datasets = new LRUCache<number, Loaded>({ max: DATASETS_KEPT })
  readonly #selections = new LRUCache<string, Selection>({ max: 4 })
  #revision = 0

  constructor(db: Database) {
    this.#db = db
  }

  /** In the filter's order. An unfiltered list does not wait for the columns to load, so a grid shows at once. */
  ids(filter: SampleFilter): Int32Array {
    const { dataset, run } = filter
    const datasetId = datasetOf(this.#db, filter)
    const isLoaded = this.#datasets.peek(datasetId)?.results.has(run ?? 0)
    if (isLoaded || filterToQuery(filter) !== filterToQuery({ dataset, run })) return this.select(filter).ids()
    const listed = run ? 'sample_id AS id FROM results WHERE run_id' : 'id FROM samples WHERE dataset_id'
    const ids = this.#db.prepare<[number], string>(`SELECT json_group_array(id) FROM (SELECT ${listed} = ?)`).pluck()
    return new Int32Array(JSON.parse(ids.get(run ?? datasetId) ?? '[]')).sort()
  }

  select(filter: SampleFilter): Selection {
    // One transaction, so that the log and the tables are read at one moment.
    return this.#db.transaction(() => {
      this.#catchUp()
      const key = filterToQuery(filter)
      const datasetId = datasetOf(this.#db, filter)
      const selection = this.#selections.get(key) ?? this.#evaluate(datasetId, filter.run ? filter : withoutRun(filter))
      this.#selections.set(key, selection)
      return selection
    })()
  }

  #evaluate(datasetId: number, filter: SampleFilter): Selection {
    const db = this.#db
    const loaded = this.#datasets.get(datasetId) ?? {
      samples: new SampleColumns(db, datasetId),
      results: new LRUCache({ max: RUNS_KEPT }),
    }
    this.#datasets.set(datasetId, loaded)
    const { samples } = loaded
    const resultsOf = (runId: number | undefined): ResultColumns => {
      const columns = loaded.results.get(runId ?? 0) ?? new ResultColumns(db, samples, runId ?? null)
      loaded.results.set(runId ?? 0, columns)
      return columns
    }
    const { run, versus, words, traceWords } = filter
    return new Selection(filter, {
      samples,
      results: resultsOf(run),
      other: versus ? resultsOf(versus) : null,
      searches: [
        ...(words ? [expressionMisses(samples, words)] : []),
        ...(run && traceWords ? [traceMisses(db, samples, run, traceWords)] : []),
      ],
    })
  }

  #catchUp(): void {
    const db = this.#db
    const latest = db.prepare<[], number | null>('SELECT max(revision) FROM changes').pluck().get() ?? 0
    const since = this.#revision
    this.#revision = latest
    if (latest === since || this.#datasets.size === 0) return
    this.#selections.clear()
    const changed = (kind: string): number[] =>
      db
        .prepare<[number, string], number>('SELECT id FROM changes WHERE revision > ? AND +kind = ?')
        .pluck()
        .all(since, kind)
    for (const id of changed('dataset')) this.#datasets.delete(id)
    const runIds = changed('run')
    const sampleIds = changed('sample')
    for (const { samples, results } of this.#datasets.values()) {
      for (const id of runIds) results.delete(id)
      const own = sampleIds.filter((id) => samples.rowOf(id) >= 0)
      if (own.length === 0) continue
      samples.read(own)
      // After a bulk change, reading a run again when it is next wanted is quicker than patching every run now.
      if (own.length > samples.ids.length / RUNS_KEPT) results.clear()
      for (const columns of results.values()) columns.read(own)
    }
  }
}

/** Also checks that what the filter names still exists. */
export function datasetOf(db: Database, { dataset, run, versus }: SampleFilter): number {
  const ofRun = (runId: number): number => {
    const id = db.prepare<[number], number>('SELECT dataset_id FROM runs WHERE id = ?').pluck().get(runId)
    if (id === undefined) throw new InputError(`This view uses a run that no longer exists (number ${runId}).`)
    return id
  }
  const ids = new Set([dataset, run && ofRun(run), run && versus && ofRun(versus)].filter((id) => id !== undefined))
  const [id] = ids
  if (id === undefined) throw new InputError('Choose a dataset or a run.')
  if (ids.size > 1) throw new InputError('This view mixes runs and samples of different datasets.')
  if (!db.prepare('SELECT 1 FROM datasets WHERE id = ?').get(id)) {
    throw new InputError(`This view uses a dataset that no longer exists (number ${id}).`)
  }
  return id
}

/** The ids of the samples that pass, in the filter's order. It reads the whole dataset: call it in a child or a command. */
export function filteredSampleIds(db: Database, filter: SampleFilter): number[] {
  return [...new SampleIndex(db).ids(filter)]
}
