import { twoSidedP } from '../statistics/student.ts'
import { type Contrast, Contrasts, meanIn, type Outcome, signedRoot, type Tally, without } from './contrast.ts'
import { Explained } from './explained.ts'
import { type Condition, Lattice } from './lattice.ts'
import { LEAST_IMAGES, LEAST_SAMPLES, LEVEL, SHARES } from './level.ts'

const MOST_FOUND = 8
const MOST_LEADS = 3
/** In each round, so many of the most promising groups get the full test, and so many pairs a third condition. */
const TESTED = 60
const REFINED = 4
const DISCOUNTED = 10_000
/** Each condition of a conjunction must set it apart, by this z, from the samples that meet the others alone. */
const EARNS_ITS_PLACE = 3
/** Groups that share this much of their samples are one finding. */
const NEARLY_SAME = 0.8
/** The size of group and the z of 80% power, for which a search says what it could have missed. */
export const MISSED_SHARE = 0.1
const POWER_Z = 0.8416

export interface Group<Own> {
  conditions: Own[]
  rows: Int32Array
  pValue: number
  adjustedPValue: number
}

export interface Searched<Own> {
  found: Group<Own>[]
  /** They do not survive the correction, yet chance alone would give less than one as strong. */
  leads: Group<Own>[]
  /** The conditions and pairs of them that were searched. */
  groups: number
  /** The least gap to the rest that is found four times in five, in a group of `MISSED_SHARE`. Null if none is. */
  detectable: number | null
}

interface Candidate {
  conditions: number[]
  size: number
  /** Its share of the level. */
  weight: number
  /** As if samples were independent, which overrates it, until it is tested. */
  z: number
  /** Its sum less what the overall mean gives, and roughly the part of that which no finding explains. */
  excess: number
  unexplained: number
  /** Null once it is ruled out. */
  tested?: Contrast | null
}

/** Close to minus the logarithm of the adjusted p-value, which itself would underflow. */
const meritOf = (z: number, weight: number): number => (z > 1 ? (z * z) / 2 + Math.log(z * 2.507 * weight) : -Infinity)

const promiseOf = ({ z, weight, excess, unexplained }: Candidate): number =>
  meritOf(Math.abs(z) * Math.min(1, unexplained / excess), weight)

/** `orComplement` is for a pair of runs, where a group and its rest say the same. */
function isNearlySame(marks: Int8Array, marked: number, rows: Int32Array, orComplement: boolean): boolean {
  const shared = rows.reduce((count, row) => count + (marks[row] as number), 0)
  if (shared >= NEARLY_SAME * (marked + rows.length - shared)) return true
  return orComplement && rows.length - shared >= NEARLY_SAME * (marks.length - marked + shared)
}

/**
 * Finds the groups whose mean is above the rest's, or for a pair of runs differs from it. Every conjunction of up to
 * three conditions has a share of the level in proportion to its size. No outcome enters those shares, so the
 * correction holds whichever of them the search goes on to look at.
 */
export class GroupSearch<Own extends Condition> {
  readonly #lattice: Lattice<Own>
  readonly #rows: number

  /** The costly part, which serves any number of outcomes. */
  constructor(conditions: readonly Own[], rows: number) {
    this.#lattice = new Lattice(conditions, rows, LEAST_SAMPLES)
    this.#rows = rows
  }

  /** `searches` counts those that share the level, where several outcomes are shown together. */
  run(outcome: Outcome, searches = 1): Searched<Own> {
    if (outcome.values.length !== this.#rows) throw new RangeError('An outcome needs one value for each row.')
    return new Rounds(this.#lattice, outcome, searches).run()
  }
}

/** Each round takes the strongest group that the earlier ones do not explain. */
class Rounds<Own extends Condition> {
  readonly #lattice: Lattice<Own>
  readonly #outcome: Outcome
  readonly #contrasts: Contrasts
  readonly #explained: Explained
  readonly #tails: number
  readonly #searches: number
  readonly #ups: Int8Array
  readonly #downs: Int8Array
  readonly #tallies = new Map<string, Tally>()

  constructor(lattice: Lattice<Own>, outcome: Outcome, searches: number) {
    this.#lattice = lattice
    this.#outcome = outcome
    this.#contrasts = new Contrasts(outcome)
    this.#explained = new Explained(outcome.values)
    this.#tails = outcome.isPaired ? 2 : 1
    this.#searches = searches
    this.#ups = outcome.values.map((value) => Number(value === 1))
    this.#downs = outcome.values.map((value) => Number(value === -1))
  }

  run(): Searched<Own> {
    const { firsts, seconds, sizes } = this.#lattice
    const every = [...sizes.keys()]
    const ups = this.#lattice.sums(this.#ups, every)
    const downs = this.#outcome.isPaired ? this.#lattice.sums(this.#downs, every) : null
    const [places, candidates]: [number[], Candidate[]] = [[], []]
    for (const place of every) {
      const [first, second] = [firsts[place] as number, seconds[place] as number]
      const tally = { count: sizes[place] as number, plus: ups[place] as number, minus: downs?.[place] ?? 0 }
      const candidate = this.#candidate(first === second ? [first] : [second, first], tally)
      if (!candidate) continue
      places.push(place)
      candidates.push(candidate)
    }
    const [found, leads]: [Group<Own>[], Group<Own>[]] = [[], []]
    while (found.length < MOST_FOUND && found.length + leads.length < MOST_FOUND + MOST_LEADS) {
      const next = this.#strongest(candidates)
      if (!next) break
      const { conditions, weight, z } = next.candidate
      const pValue = this.#pValue(z)
      const group = {
        conditions: conditions.map((number) => this.#lattice.conditions[number] as Own),
        rows: next.rows,
        pValue,
        adjustedPValue: Math.min(1, pValue / weight),
      }
      if (group.adjustedPValue <= LEVEL) found.push(group)
      else if (leads.push(group) === MOST_LEADS) break
      this.#explained.add(next.rows)
      this.#discount(next.candidate, next.rows, candidates, places)
    }
    return { found, leads, groups: sizes.length, detectable: this.#detectable() }
  }

  #pValue(z: number): number {
    return twoSidedP(z, this.#contrasts.images - 1) / 2
  }

  #weight(depth: number, size: number): number {
    const share = (SHARES.byDepth[depth] as number) / this.#tails / this.#searches
    return (share * size) / (this.#lattice.totalSizes[depth] as number)
  }

  /** Null for a group that could not even be a lead. */
  #candidate(conditions: number[], tally: Tally): Candidate | null {
    const { all } = this.#contrasts
    const { isPaired } = this.#outcome
    const excess = tally.plus - tally.minus - tally.count * meanIn(all)
    // Most groups end here, far from any level, and are spared the likelihood ratio.
    const variance =
      ((all.plus + all.minus) / all.count - meanIn(all) ** 2) * tally.count * (1 - tally.count / all.count)
    if ((isPaired ? Math.abs(excess) : excess) <= 1.5 * Math.sqrt(variance)) return null
    const weight = this.#weight(conditions.length, tally.count)
    const z = signedRoot(tally, without(all, tally), isPaired)
    if (meritOf(Math.abs(z), weight) <= 0) return null
    return { conditions, size: tally.count, weight, z, excess, unexplained: excess }
  }

  #tally(conditions: readonly number[]): Tally {
    const tally = this.#tallies.get(conditions.join()) ?? this.#contrasts.tally(this.#lattice.rowsOf(conditions))
    this.#tallies.set(conditions.join(), tally)
    return tally
  }

  #test(candidate: Candidate, rows: Int32Array): Contrast | null {
    const { conditions, weight } = candidate
    const tested = this.#contrasts.of(rows)
    const { z, images, restImages, designEffect } = tested
    if (Math.min(images, restImages) < LEAST_IMAGES || this.#pValue(z) >= weight) return null
    const earnsItsPlace = (condition: number): boolean => {
      const others = without(this.#tally(conditions.filter((each) => each !== condition)), tested)
      const within = signedRoot(tested, others, this.#outcome.isPaired) / Math.sqrt(designEffect)
      return within * Math.sign(z) >= EARNS_ITS_PLACE
    }
    return conditions.length === 1 || conditions.every(earnsItsPlace) ? tested : null
  }

  /** Those that pass the full test and that the findings so far do not explain, the strongest first. */
  #passing(candidates: readonly Candidate[]): { candidate: Candidate; rows: Int32Array; merit: number }[] {
    const promising = candidates
      .map((candidate) => ({ candidate, promise: candidate.tested === null ? 0 : promiseOf(candidate) }))
      .filter(({ promise }) => promise > 0)
      .sort((a, b) => b.promise - a.promise)
    // Single conditions are always tried, or the many variants of one pair would crowd them out.
    const singles = promising.slice(TESTED).filter(({ candidate }) => candidate.conditions.length === 1)
    return [...promising.slice(0, TESTED), ...singles.slice(0, TESTED / 2)]
      .flatMap(({ candidate }) => {
        const rows = this.#lattice.rowsOf(candidate.conditions)
        candidate.tested ??= this.#test(candidate, rows)
        if (!candidate.tested) return []
        candidate.z = candidate.tested.z
        const left = Math.abs(candidate.z) * this.#explained.leftOf(rows)
        // An echo of a finding is significant alone, so it is held to the level again. A lead has only to stay one.
        const bar = this.#pValue(candidate.z) <= candidate.weight * LEVEL ? LEVEL : 1
        if (this.#pValue(left) <= candidate.weight * bar)
          return { candidate, rows, merit: meritOf(left, candidate.weight) }
        candidate.tested = null
        return []
      })
      .sort((a, b) => b.merit - a.merit)
  }

  #withThird({ conditions }: Candidate, rows: Int32Array): Candidate[] {
    const all = new Int8Array(this.#ups.length).fill(1)
    const [sizes, ups, downs] = [all, this.#ups, this.#downs].map((values) => this.#lattice.sumsWithin(rows, values))
    return [...(sizes as Int32Array).entries()].flatMap(([third, count]) => {
      if (count < LEAST_SAMPLES || !conditions.every((own) => this.#lattice.canJoin(own, third))) return []
      const tally = { count, plus: ups?.[third] as number, minus: downs?.[third] as number }
      return this.#candidate([...conditions, third], tally) ?? []
    })
  }

  #strongest(candidates: readonly Candidate[]): { candidate: Candidate; rows: Int32Array } | undefined {
    let shallow = this.#passing(candidates)
    // Each pass rules out all that it tests, so this ends.
    while (shallow.length === 0 && candidates.some((each) => each.tested !== null && promiseOf(each) > 0))
      shallow = this.#passing(candidates)
    const triples = shallow
      .filter(({ candidate }) => candidate.conditions.length === 2)
      .slice(0, REFINED)
      .flatMap(({ candidate, rows }) => this.#withThird(candidate, rows))
    const passing = [...shallow, ...this.#passing(triples)].sort((a, b) => b.merit - a.merit)
    const survives = ({ z, weight }: Candidate): boolean => this.#pValue(z) <= weight * LEVEL
    const best = passing.find(({ candidate }) => survives(candidate)) ?? passing[0]
    if (!best) return undefined
    const marks = this.#marks(best.rows)
    const { isPaired } = this.#outcome
    // Of a group and its rest, the smaller is the exception.
    const complexityOf = ({ conditions, size }: Candidate): number =>
      conditions.reduce((sum, number) => sum + (this.#lattice.conditions[number] as Own).complexity, 0) +
      (isPaired && size > marks.length / 2 ? 0.5 : 0)
    const same = passing.filter(
      ({ candidate, rows }) =>
        survives(candidate) === survives(best.candidate) && isNearlySame(marks, best.rows.length, rows, isPaired),
    )
    for (const { candidate } of same) candidate.tested = null
    return same.toSorted((a, b) => complexityOf(a.candidate) - complexityOf(b.candidate))[0]
  }

  #marks(rows: Int32Array): Int8Array {
    const marks = new Int8Array(this.#ups.length)
    for (const row of rows) marks[row] = 1
    return marks
  }

  /** Takes from each candidate's excess what its overlap with a new finding accounts for. */
  #discount(chosen: Candidate, rows: Int32Array, candidates: readonly Candidate[], places: readonly number[]): void {
    const share = rows.length / this.#ups.length
    const gap = chosen.unexplained / (rows.length * (1 - share))
    // This only orders the tests, so a part of a large group will do.
    const step = Math.ceil(rows.length / DISCOUNTED)
    const shared = this.#lattice.sums(this.#marks(rows.filter((_, at) => at % step === 0)), places)
    for (const [at, candidate] of candidates.entries())
      candidate.unexplained -= gap * (step * (shared[at] as number) - candidate.size * share)
  }

  /** For a group of whole images, which is the hardest kind to find. */
  #detectable(): number | null {
    const { all, designEffect, images } = this.#contrasts
    const count = all.count * MISSED_SHARE
    if (count < LEAST_SAMPLES || images * MISSED_SHARE < LEAST_IMAGES || this.#lattice.sizes.length === 0) return null
    const part = (size: number): Tally => ({
      count: size,
      plus: (all.plus * size) / all.count,
      minus: (all.minus * size) / all.count,
    })
    const [usual, rest] = [part(count), part(all.count - count)]
    for (let points = 1; usual.plus + usual.minus + (count * points) / 100 <= count; points++) {
      const group = { ...usual, plus: usual.plus + (count * points) / 100 }
      // The shift is shared within each image, so the test counts it as shared luck too.
      const shift = (points / 100) ** 2
      const noise = (group.plus + group.minus) / count - meanIn(group) ** 2
      const effect = (designEffect * noise + (all.count / images) * shift) / (noise + shift)
      const z = signedRoot(group, rest, this.#outcome.isPaired) / Math.sqrt(effect) - POWER_Z
      if (z > 0 && this.#pValue(z) <= this.#weight(1, count) * LEVEL) return points / 100
    }
    return null
  }
}
