import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { deserialize, serialize } from 'node:v8'
import { labelsOf } from '../store/connection.ts'
import type { Database } from '../store/database.ts'
import { rejudgedSamples } from '../store/errata-figures.ts'
import { changedSince, latestRevision } from '../store/filter-facts.ts'
import { type ColumnsPlace, readSavedColumns, saveColumns } from '../store/saved-columns.ts'
import { programOf } from '../workers/programs.ts'
import { ResultColumns, type ResultsState } from './result-columns.ts'
import { SampleColumns, type SamplesState } from './sample-columns.ts'

/** Fewer are read from their tables in about a tenth of a second. */
const LEAST_ROWS = 10_000
/** With more of the rows changed, patching them at every start costs more than saving them again. */
const MOST_PATCHED = 0.02

interface Columns<State> {
  state: State
  read(only: readonly number[]): void
}

/** Loads columns. Those of a large dataset are saved in the workspace, so that the next start need not derive them. */
export class ColumnStore {
  readonly #db: Database
  readonly #leastRows: number
  /** A built worker names its parts by their hashes, so this changes with any word list or bucket. */
  readonly #build = hash('sha256', readFileSync(programOf('filters')) + process.versions.v8)
  #unsaved: (() => void)[] = []

  constructor(db: Database, leastRows: number = LEAST_ROWS) {
    this.#db = db
    this.#leastRows = leastRows
  }

  samples(datasetId: number): SampleColumns {
    return this.#load(
      { datasetId, runId: null },
      (state?: SamplesState) => new SampleColumns(this.#db, datasetId, state),
      (own) => own,
    )
  }

  results(datasetId: number, samples: SampleColumns, runId: number | undefined): ResultColumns {
    if (!runId) return new ResultColumns(this.#db, samples, null)
    return this.#load(
      { datasetId, runId },
      (state?: ResultsState) => new ResultColumns(this.#db, samples, runId, state),
      () => samples,
    )
  }

  /** Call it outside a transaction. Columns that were patched since their revision are only patched again. */
  save(): void {
    for (const save of this.#unsaved.splice(0)) save()
  }

  #load<State, Loaded extends Columns<State>>(
    ids: Omit<ColumnsPlace, 'build'>,
    make: (state?: State) => Loaded,
    samplesOf: (loaded: Loaded) => SampleColumns,
  ): Loaded {
    const [db, place] = [this.#db, { ...ids, build: this.#build }]
    const saved = readSavedColumns(db, place)
    const loaded = make(saved && deserialize(saved.columns))
    const samples = samplesOf(loaded)
    // What is saved is always under the source labels.
    const isSource = labelsOf(db) === 'source'
    const differing = saved
      ? [changedSince(db, saved.revision, 'sample'), isSource ? [] : rejudgedSamples(db, ids.runId)]
      : []
    const changed = differing.flat().filter((id) => samples.rowOf(id) >= 0)
    if (changed.length > 0) loaded.read(changed)
    if (
      isSource &&
      samples.ids.length >= this.#leastRows &&
      (!saved || changed.length > samples.ids.length * MOST_PATCHED)
    ) {
      const revision = latestRevision(db)
      this.#unsaved.push(() => saveColumns(db, place, { revision, columns: serialize(loaded.state) }))
    }
    return loaded
  }
}
