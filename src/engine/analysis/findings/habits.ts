import type { SampleFilter } from '../../../contract/filter.ts'
import type { HabitFinding } from '../../../contract/findings.ts'
import { type ReplyTraits, traitsOfReply } from '../../../core/answers/reply-traits.ts'
import { BOX_TRAIT_NAMES, BOX_TRAITS } from '../../../core/facets/box-traits.ts'
import { countsOf } from '../../../core/facets/slices.ts'
import { Contrasts } from '../../../core/findings/contrast.ts'
import { isMarked, type Lean, leanOf } from '../../../core/findings/habits.ts'
import { LEAST_IMAGES, LEVEL, SHARES } from '../../../core/findings/level.ts'
import { formatCount, formatPercent } from '../../../core/format.ts'
import { ByImage, rateOf } from '../../../core/statistics/statistics.ts'
import { twoSidedP } from '../../../core/statistics/student.ts'
import type { Database } from '../../store/database.ts'
import { repliesOf } from '../../store/filter-facts.ts'
import type { Population } from './population.ts'

/** Each trait of a box, the opening and the length. */
const HABITS = BOX_TRAIT_NAMES.length + 2
/** An opening is a habit from this share of the replies. */
const LEAST_OPENING = 0.25
/** Of a larger run, all replies are read only if so many of them hint at a habit. */
const REPLIES_TRIED = 3000
/** Habits that share this much of their samples are one. */
const NEARLY_SAME = 0.8

interface Habit extends Lean, Pick<HabitFinding, 'where' | 'sentence' | 'labels'> {
  has: Int8Array
  filter: SampleFilter
  /** The samples that `share` is of, unless it is of all. */
  among?: Int8Array
  /** Samples that have it by right. */
  expected?: Int8Array
}

const adjusted = (pValue: number): number => Math.min(1, (pValue * HABITS) / SHARES.habits)
const placesWith = (marks: Int8Array): Int32Array => Int32Array.from(marks.keys()).filter((place) => marks[place])

function boxHabits({ samples, results, rows, images }: Population): Habit[] {
  return BOX_TRAIT_NAMES.map((trait) => {
    const [has, expected] = [results.boxes.having(trait, rows), samples.boxes.having(trait, rows)]
    const lean = leanOf(has, expected, images)
    const { label, does } = BOX_TRAITS[trait]
    const [count, truths] = [lean.share, lean.expectedShare].map((share) => Math.round(share * rows.length))
    const truth =
      truths === 0
        ? 'No ground-truth box does'
        : `Only ${formatCount(truths)} ground-truth ${truths === 1 ? 'box does' : 'boxes do'}`
    return {
      ...lean,
      has,
      expected,
      filter: { answerBox: [trait] },
      where: `the answer is ${label.toLowerCase()}`,
      sentence: `${formatCount(count)} of ${formatCount(rows.length)} answers ${does}. ${truth}.`,
      labels: ['Answers', 'Ground truth'],
    }
  })
}

/** A reply has no ground truth, so the most frequent opening is set against the next. */
function openingHabit(replies: readonly (ReplyTraits | undefined)[], images: Int32Array): Habit[] {
  const openings = [...countsOf(replies.flatMap((reply) => reply?.opening ?? []))].sort((a, b) => b[1] - a[1])
  const [[opening, count] = ['', 0], [next, nextCount] = ['', 0]] = openings
  if (count < LEAST_OPENING * replies.length) return []
  const marksOf = (text: string): Int8Array => Int8Array.from(replies, (reply) => Number(reply?.opening === text))
  const has = marksOf(opening)
  const lean = leanOf(has, marksOf(next), images)
  const runnerUp = next ? `The next most frequent opening has ${formatCount(nextCount)}` : 'There is no other opening'
  return [
    {
      ...lean,
      // The data chose which of the two comes first.
      pValue: Math.min(1, 2 * lean.pValue),
      has,
      filter: { opening },
      where: `the reply opens with “${opening}”`,
      sentence: `${formatCount(count)} of ${formatCount(replies.length)} replies open with “${opening}”. ${runnerUp}.`,
      labels: [`“${opening}”`, next ? `“${next}”` : 'Any other opening'],
    },
  ]
}

/** Long is over one and a half times the median, and the right answers say how often to expect that. */
function lengthHabit(replies: readonly (ReplyTraits | undefined)[], images: Int32Array, isWrong: Int8Array): Habit[] {
  const lengths = Int32Array.from(replies.flatMap((reply) => reply?.words || [])).sort()
  if (lengths.length === 0) return []
  const replyOver = Math.ceil(1.5 * (lengths[lengths.length >> 1] as number))
  const has = Int8Array.from(replies, (reply) => Number((reply?.words ?? 0) > replyOver))
  const contrasts = new Contrasts({ values: isWrong, images, isPaired: false })
  const [long, { all }] = [contrasts.of(placesWith(has)), contrasts]
  const [share, expectedShare] = [long.plus / all.plus, (long.count - long.plus) / (all.count - all.plus)]
  if (!isMarked(share, expectedShare) || long.images < LEAST_IMAGES) return []
  return [
    {
      share,
      expectedShare,
      pValue: twoSidedP(long.z, contrasts.images - 1) / 2,
      has,
      among: isWrong,
      filter: { replyOver },
      where: `the reply has over ${formatCount(replyOver)} words`,
      sentence: `${formatPercent(share)} of the wrong answers have a reply of over ${formatCount(replyOver)} words, and ${formatPercent(expectedShare)} of the right ones.`,
      labels: ['Wrong answers', 'Right answers'],
    },
  ]
}

function replyHabits(db: Database, runId: number, { ids, images }: Population, isWrong: Int8Array): Habit[] {
  const everyNth = (step: number): Habit[] => {
    const isRead = (_: number, place: number): boolean => place % step === 0
    const [own, ownImages] = [[...ids.filter(isRead)], images.filter(isRead)]
    const traits = new Map<number, ReplyTraits>()
    for (const [id, reply] of repliesOf(db, runId, own)) traits.set(id, traitsOfReply(reply))
    const replies = own.map((id) => traits.get(id))
    return [...openingHabit(replies, ownImages), ...lengthHabit(replies, ownImages, isWrong.filter(isRead))]
  }
  const step = Math.ceil(ids.length / REPLIES_TRIED)
  return step === 1 || everyNth(step).some(({ pValue }) => pValue < LEVEL) ? everyNth(1) : []
}

function overlapOf(a: Int8Array, b: Int8Array): number {
  let [both, either] = [0, 0]
  for (let at = 0; at < a.length; at++) {
    both += (a[at] as number) & (b[at] as number)
    either += (a[at] as number) | (b[at] as number)
  }
  return both / either
}

/** Only those that survive the correction: a slight or unsure lean is no lead. */
export function habitsOf(db: Database, runId: number, population: Population, isWrong: Int8Array): HabitFinding[] {
  const kept: Habit[] = []
  const all = [...boxHabits(population), ...replyHabits(db, runId, population, isWrong)]
  const survivors = all.filter(({ pValue }) => adjusted(pValue) <= LEVEL)
  // A box that is given again and again has all its other traits as often, so it speaks for them.
  const isRepeated = ({ filter }: Habit): number => Number(filter.answerBox?.[0] === 'repeated')
  for (const habit of survivors.sort((a, b) => isRepeated(b) - isRepeated(a) || a.pValue - b.pValue)) {
    const beyond = ({ has, expected }: Habit): Int8Array => has.map((mark, at) => mark & ~(expected?.[at] ?? 0))
    const isEcho = (other: Habit): boolean => {
      const [own, others] = [beyond(habit), beyond(other)]
      if (!isRepeated(other) || !habit.expected) return overlapOf(own, others) >= NEARLY_SAME && habit.share < 0.9
      const apart = (marks: Int8Array): Int8Array => marks.filter((_, at) => !others[at])
      const images = population.images.filter((_, at) => !others[at])
      return adjusted(leanOf(apart(habit.has), apart(habit.expected), images).pValue) > LEVEL
    }
    if (!kept.some(isEcho)) kept.push(habit)
  }
  return kept.map(({ has, among, expected, filter, ...said }) => {
    const places = placesWith(has)
    const [own, rest] = population.split(places, isWrong)
    const shares = new ByImage()
    for (let at = 0; at < has.length; at++)
      if (!among || among[at]) shares.add(population.images[at] as number, has[at] as number)
    // Against a handful of other samples, the gap would be noise.
    const gap = rest.count < has.length / 20 ? 0 : own.sum / own.count - rest.sum / rest.count
    return {
      kind: 'habit',
      ...said,
      filter: population.filterOf([filter]),
      samples: places.length,
      images: own.images,
      interval: rateOf(shares).interval,
      pointsAtStake: Math.max(0, (gap * places.length) / has.length),
      adjustedPValue: adjusted(said.pValue),
      examples: population.examplesOf(places, (place) => isWrong[place] === 1 && !expected?.[place]),
    }
  })
}
