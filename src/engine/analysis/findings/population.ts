import { filterToText, type SampleFilter } from '../../../contract/filter.ts'
import type { FoundGroup, GroupMeans } from '../../../contract/findings.ts'
import type { Outcome } from '../../../core/findings/contrast.ts'
import { type Group, GroupSearch, type Searched } from '../../../core/findings/search.ts'
import { seededRandom } from '../../../core/random.ts'
import { ByImage, differenceOf, rateOf } from '../../../core/statistics/statistics.ts'
import type { ResultColumns } from '../../browse/result-columns.ts'
import type { SampleColumns } from '../../browse/sample-columns.ts'
import { SampleIndex } from '../../browse/sample-index.ts'
import type { Database } from '../../store/database.ts'
import { withImageFiles } from '../../store/filter-facts.ts'
import { type Described, facetConditions, inWords, metadataConditions, narrowed, wordConditions } from './conditions.ts'
import { isOfResult } from './leaks.ts'

const EXAMPLES = 6
/** Among so many, those with an image file are looked for. */
const EXAMPLES_TRIED = 2000

/** `places` are among the population's samples. */
export type Turned = FoundGroup & GroupMeans & { places: Int32Array }
export type Found = Omit<Searched<Described>, 'found' | 'leads'> & { found: Turned[]; leads: Turned[] }

/** The samples that a search is about, with every condition that can be put on them. */
export class Population {
  /** Of each sample: its id, its row in the columns, and its image's number. */
  readonly ids: Int32Array
  readonly rows: Int32Array
  readonly images: Int32Array
  readonly samples: SampleColumns
  readonly results: ResultColumns
  /** The predictions' metadata that was made from their results, and so is not searched. */
  readonly leftOut: string[] = []
  readonly #db: Database
  readonly #filter: SampleFilter
  #search: GroupSearch<Described> | undefined

  /** Those that pass the filter and `isKept`. Call it in a child or a command: it reads the whole dataset. */
  constructor(db: Database, filter: SampleFilter, isKept: (sampleId: number) => boolean, index = new SampleIndex(db)) {
    const { run, dataset, sort, like, looks, lookAt, ...conditions } = filter
    const { samples, results, rows } = index.select({ ...conditions, run, dataset }).passing
    this.#db = db
    this.#filter = conditions
    this.samples = samples
    this.results = results
    this.rows = rows.filter((row) => isKept(samples.ids[row] as number))
    this.ids = this.rows.map((row) => samples.ids[row] as number)
    this.images = this.rows.map((row) => samples.images.codes[row] as number)
  }

  conditions(): Described[] {
    const { samples, results, rows } = this
    const isWrong = results.facets.byName.verdict.misses(['correct'])
    const ofResults = results.fields.offered.filter(({ name, column }) => {
      const isLeak = isOfResult(name, column, rows, isWrong)
      if (isLeak) this.leftOut.push(name)
      return !isLeak
    })
    return [
      ...facetConditions(samples.facets.byName, rows, this.#filter),
      ...samples.fields.offered.flatMap((field) => metadataConditions('field', field, rows)),
      ...ofResults.flatMap((field) => metadataConditions('resultField', field, rows)),
      ...wordConditions(samples.words, rows),
    ]
  }

  /**
   * The groups in which any yes-or-no outcome is more frequent than in the rest. Where the groups of several outcomes
   * are shown together, `searches` is their number, so that all share one level.
   */
  groupsWhere(holds: (sampleId: number) => boolean, searches = 1): Found {
    return this.groupsOf(
      Int8Array.from(this.ids, (id) => Number(holds(id))),
      false,
      searches,
    )
  }

  groupsOf(values: Int8Array, isPaired: boolean, searches = 1): Found {
    this.#search ??= new GroupSearch(this.conditions(), this.rows.length)
    const outcome = { values, images: this.images, isPaired }
    const searched = this.#search.run(outcome, searches)
    const turn = (group: Group<Described>): Turned => this.#turned(group, outcome)
    return { ...searched, found: searched.found.map(turn), leads: searched.leads.map(turn) }
  }

  #turned({ conditions, rows: places, pValue, adjustedPValue }: Group<Described>, outcome: Outcome): Turned {
    const { values, isPaired } = outcome
    const [own, rest] = this.split(places, values)
    const [mean, restMean] = [own.sum / own.count, rest.sum / rest.count]
    const [interval = null, restInterval = null] = [own, rest].map(
      (part) => (isPaired ? differenceOf : rateOf)(part).interval,
    )
    const telling = Math.sign(mean - restMean)
    return {
      where: inWords(conditions),
      filter: this.filterOf(conditions.map(({ filter }) => filter)),
      samples: places.length,
      images: own.images,
      pValue,
      adjustedPValue,
      examples: this.examplesOf(places, (place) => values[place] === telling),
      mean,
      interval,
      restMean,
      restInterval,
      places,
    }
  }

  /** The values at these places, which are in rising order, and the others. */
  split(places: Int32Array, values: Int8Array): [own: ByImage, rest: ByImage] {
    const [own, rest] = [new ByImage(), new ByImage()]
    for (let [place, next] = [0, 0]; place < values.length; place++) {
      const isOwn = places[next] === place
      if (isOwn) next++
      ;(isOwn ? own : rest).add(this.images[place] as number, values[place] as number)
    }
    return [own, rest]
  }

  filterOf(conditions: readonly SampleFilter[]): string {
    return filterToText(conditions.reduce(narrowed, this.#filter))
  }

  /** A seeded draw of the telling ones, or where there is none, of any. */
  examplesOf(places: Int32Array, isTelling: (place: number) => boolean): number[] {
    const telling = places.filter(isTelling)
    const pool = telling.length > 0 ? telling : places.slice()
    const random = seededRandom(0)
    const drawn = new Map<number, number>()
    for (let left = pool.length; left > 0 && drawn.size < EXAMPLES_TRIED; left--) {
      const at = Math.floor(random() * left)
      const place = pool[at] as number
      pool[at] = pool[left - 1] as number
      if (!drawn.has(this.images[place] as number)) drawn.set(this.images[place] as number, this.ids[place] as number)
    }
    const ids = [...drawn.values()]
    return [...new Set([...withImageFiles(this.#db, ids, EXAMPLES), ...ids.slice(0, EXAMPLES)])].slice(0, EXAMPLES)
  }
}
