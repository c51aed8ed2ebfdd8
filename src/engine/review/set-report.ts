import { SETTLED, type Tag } from '../../contract/review.ts'
import {
  countedPeople,
  populationOf,
  type ReviewSet,
  type SetComparison,
  type SetReport,
  type Share,
  type TagReport,
} from '../../contract/review-sets.ts'
import { InputError } from '../../core/errors.ts'
import { examples, formatCount, plural } from '../../core/format.ts'
import { type Agreement, agreementOfMany, agreementOfTwo, kappaOf } from '../../core/statistics/kappa.ts'
import type { Interval } from '../../core/statistics/statistics.ts'
import { differenceOfShares, type StratifiedMean, stratifiedMean } from '../../core/statistics/strata.ts'
import type { Database } from '../store/database.ts'
import { findSet, membersOf } from '../store/review-sets.ts'
import { findRun, type Run } from '../store/runs.ts'
import { listTags } from '../store/tags.ts'
import { reviewsOf } from './read-review.ts'

interface Rated {
  imageId: number
  stratum: number
  wrong: boolean
  /** The tags of each who has reviewed it. */
  by: Map<number, number[]>
  /** The same of the people alone, in the order of their numbers. */
  people: number[][]
}

const isDisputed = ({ people }: Rated): boolean => new Set(people.map(String)).size > 1
const isSettled = (sample: Rated): boolean => isDisputed(sample) && sample.by.has(SETTLED)
const votes = ({ people }: Rated, tagId: number): boolean[] => people.map((tags) => tags.includes(tagId))

/** Each sample counts once, as the mean over the people who reviewed it. */
function peoplesValue(sample: Rated, tagId: number): number {
  return votes(sample, tagId).filter(Boolean).length / sample.people.length
}

/** A tag that all gave stands, whatever was settled about the others. */
function settledValue(sample: Rated, tagId: number): number {
  const value = peoplesValue(sample, tagId)
  return isSettled(sample) ? Number(value === 1 || sample.by.get(SETTLED)?.includes(tagId)) : value
}

class RatedSet {
  readonly set: ReviewSet
  readonly run: Run
  readonly samples: Rated[]
  readonly reviewed: Rated[]
  readonly reviewedTwice: Rated[]
  readonly peopleCount: number
  /** People who have reviewed some of it, and are not its reviewers. */
  readonly outsiders: ReviewSet['reviewers']

  constructor(db: Database, key: string | number) {
    const set = findSet(db, key)
    if (set.audit) throw new InputError(`"${set.name}" is an audit of labels, so it has no tags to count.`)
    const people = countedPeople(set).map(({ id }) => id)
    this.outsiders = set.reviewers.filter(({ id, kind }) => kind === 'person' && !people.includes(id))
    this.set = { ...set, reviewers: set.reviewers.filter((reviewer) => !this.outsiders.includes(reviewer)) }
    this.run = findRun(db, set.runId)
    this.peopleCount = people.length
    this.samples = membersOf(db, set.id).map((member) => {
      const reviews = reviewsOf(db, member.sampleId, set.runId).filter(
        ({ reviewed, reviewerId }) => reviewed && !this.outsiders.some(({ id }) => id === reviewerId),
      )
      return {
        ...member,
        by: new Map(reviews.map(({ reviewerId, tagIds }) => [reviewerId, tagIds])),
        people: reviews.filter(({ reviewerId }) => people.includes(reviewerId)).map(({ tagIds }) => tagIds),
      }
    })
    this.reviewed = this.samples.filter(({ people }) => people.length > 0)
    this.reviewedTwice = this.samples.filter(({ people }) => people.length > 1)
  }

  mean(valueIn: (sample: Rated) => number, samples = this.reviewed): StratifiedMean {
    return stratifiedMean(
      samples.map((sample) => ({ image: sample.imageId, stratum: sample.stratum, value: valueIn(sample) })),
      this.set.strata.map(({ population }) => population),
    )
  }

  amongPeople(tagId: number): Agreement {
    const ratings = this.reviewedTwice.map((sample) => votes(sample, tagId))
    return this.peopleCount > 2 ? agreementOfMany(ratings) : agreementOfTwo(ratings)
  }

  /** Over every pair of the model's verdict and a person's. */
  withModel(modelId: number, tagId: number): Agreement {
    return agreementOfTwo(
      this.reviewed.flatMap((sample) => {
        const proposed = sample.by.get(modelId)?.includes(tagId)
        return proposed === undefined ? [] : votes(sample, tagId).map((vote) => [proposed, vote])
      }),
    )
  }
}

function scaled({ share, interval }: Share, factor = 1): Share {
  if (share === null || !Number.isFinite(factor)) return { share: null, interval: null }
  return { share: share * factor, interval: interval && (interval.map((end) => end * factor) as Interval) }
}

function reportTag(rated: RatedSet, { id, name, colour }: Tag): TagReport {
  const lost = rated.mean((sample) => (sample.wrong ? peoplesValue(sample, id) : 0))
  return {
    tagId: id,
    name,
    colour,
    ...scaled(rated.mean((sample) => peoplesValue(sample, id))),
    accuracyLost: scaled(lost, lost.population / rated.set.scored),
    kappa: kappaOf(rated.amongPeople(id)),
    settled: rated.reviewed.some(isSettled) ? scaled(rated.mean((sample) => settledValue(sample, id))) : null,
    byReviewer: rated.set.reviewers
      .filter(({ kind }) => kind !== 'settled')
      .map(({ id: reviewerId, kind }) => ({
        reviewerId,
        share: rated.mean(
          ({ by }) => Number(by.get(reviewerId)?.includes(id)),
          rated.samples.filter(({ by }) => by.has(reviewerId)),
        ).share,
        ...(kind === 'model' && { kappa: kappaOf(rated.withModel(reviewerId, id)) }),
      })),
  }
}

function caveatsOf({ set, run, reviewed, outsiders }: RatedSet, open: number, settled: number): string[] {
  if (reviewed.length === 0) return ['No person has reviewed any of it yet.']
  const unseen = set.strata.filter((_, place) => !reviewed.some(({ stratum }) => stratum === place))
  return [
    Boolean(run.record?.config.oracle) && 'The run was given the truth, so it is a diagnosis and not a result.',
    run.chosenBy !== null && "The run's samples were chosen by earlier results, so the figures speak of those alone.",
    reviewed.length < set.size &&
      `People have reviewed ${formatCount(reviewed.length)} of its ${formatCount(set.size)} samples, and the figures rest on those. They are a fair sample only if taken in the queue's order.`,
    outsiders.length > 0 &&
      `Not among its reviewers, so left out: ${examples(outsiders.map(({ name, reviewed }) => `${name} (${plural(reviewed, 'sample')})`))}.`,
    unseen.length > 0 &&
      `Nothing is reviewed of ${examples(unseen.map(({ name }) => name || 'the unnamed stratum'))}, so the figures leave out ${plural(populationOf({ ...set, strata: unseen }), 'sample')}.`,
    settled > 0 &&
      open > 0 &&
      `In the settled shares, each open disagreement (${formatCount(open)}) counts as its reviewers' mean.`,
  ].filter((caveat) => caveat !== false)
}

function reportOf(rated: RatedSet, allTags: Tag[]): SetReport {
  const { set, samples, reviewed, reviewedTwice, peopleCount } = rated
  const given = new Set(samples.flatMap(({ by }) => [...by.values()].flat()))
  const tags = allTags.filter(({ id }) => given.has(id))
  const [disputed, settled] = [isDisputed, isSettled].map((test) => reviewed.filter(test).length) as [number, number]
  return {
    set,
    reviewed: reviewed.length,
    reviewedTwice: reviewedTwice.length,
    agreement: reviewedTwice.length === 0 ? null : peopleCount > 2 ? 'fleiss' : 'cohen',
    kappa: kappaOf(...tags.map(({ id }) => rated.amongPeople(id))),
    disputed,
    settled,
    tags: tags.map((tag) => reportTag(rated, tag)).sort((a, b) => (b.share ?? 0) - (a.share ?? 0)),
    models: set.reviewers
      .filter(({ kind }) => kind === 'model')
      .map(({ id: reviewerId, name }) => ({
        reviewerId,
        name,
        modelLabelled: true,
        compared: reviewed.filter(({ by }) => by.has(reviewerId)).length,
        kappa: kappaOf(...tags.map(({ id }) => rated.withModel(reviewerId, id))),
      })),
    caveats: caveatsOf(rated, disputed - settled, settled),
  }
}

export function reportSet(db: Database, key: string | number): SetReport {
  return db.transaction(() => reportOf(new RatedSet(db, key), listTags(db)))()
}

export function compareSets(db: Database, key: string | number, otherKey: string | number): SetComparison {
  return db.transaction(() => {
    const [both, allTags] = [[key, otherKey].map((each) => new RatedSet(db, each)), listTags(db)]
    const sets = both.map((rated) => reportOf(rated, allTags)) as SetComparison['sets']
    const given = sets.flatMap(({ tags }) => tags.filter(({ share }) => share))
    const tags = [...new Map(given.map(({ tagId, name }) => [tagId, name]))].map(([id, name]) => {
      const shares = both.map((rated) => scaled(rated.mean((sample) => peoplesValue(sample, id)))) as [Share, Share]
      return { name, shares, ...differenceOfShares(...shares) }
    })
    return { sets, tags }
  })()
}
