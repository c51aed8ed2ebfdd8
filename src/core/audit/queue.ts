import { ByImage, type Interval, rateOf } from '../statistics/statistics.ts'

// An audit walks two lists at once: the suspects by rank, and all labels in a random order. Wherever it stops, the
// suspects so far are counted, and the random ones that are not among them stand for every other label.

export interface Queued<Item> {
  item: Item
  /** Whether the random order reached it before the ranking did. */
  isRandom: boolean
}

/** Both lists advance in step. A label that is in both comes once. */
export function mixed<Item>(suspects: readonly Item[], drawn: readonly Item[]): Queued<Item>[] {
  const timed = (items: readonly Item[], isRandom: boolean) =>
    items.map((item, place) => ({ item, isRandom, at: (place + Number(isRandom)) / items.length }))
  const seen = new Set<Item>()
  return [...timed(suspects, false), ...timed(drawn, true)]
    .sort((a, b) => a.at - b.at || Number(b.isRandom) - Number(a.isRandom))
    .filter(({ item }) => !seen.has(item) && seen.add(item))
    .map(({ item, isRandom }) => ({ item, isRandom }))
}

export interface Judged {
  image: number
  isRandom: boolean
  /** Among the suspects. */
  rank: number | null
  /** Null until somebody has given a verdict. */
  isBad: boolean | null
}

export type Part = Record<'audited' | 'bad', number>

export interface BadLabels {
  suspects: Part
  random: Part
  /** Of all the labels. Null until the random ones cover two images. */
  estimate: { share: number; interval: Interval } | null
}

const MOSTLY_DONE = 0.8

/**
 * Those with a verdict, as far as the list has been walked. One further on was fixed for a reason of its own, and would
 * count as a random find.
 */
function walked(list: readonly Judged[], isOwn: (label: Judged) => boolean = () => true): Judged[] {
  let [done, end] = [0, 0]
  for (const [place, label] of list.entries()) {
    if (label.isBad === null) continue
    // One that the other list reached first says nothing of how far this one is.
    if (++done >= MOSTLY_DONE * (place + 1) && (isOwn(label) || place === end)) end = place + 1
  }
  return list.slice(0, end).filter(({ isBad }) => isBad !== null)
}

const partOf = (list: readonly Judged[]): Part => ({
  audited: list.length,
  bad: list.filter(({ isBad }) => isBad).length,
})

/** `queue` is in its order, and was drawn from `population` labels. */
export function estimateBadLabels(queue: readonly Judged[], population: number): BadLabels {
  const byRank = queue.filter(({ rank }) => rank !== null).sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0))
  const counted = new Set(walked(byRank, ({ isRandom }) => !isRandom))
  const drawn = walked(queue.filter(({ isRandom }) => isRandom)).filter((label) => !counted.has(label))
  const [suspects, random] = [partOf([...counted]), partOf(drawn)]
  const known = partOf(queue.filter(({ isBad }) => isBad !== null))
  if (known.audited === population) {
    const share = known.bad / population
    return { suspects, random, estimate: { share, interval: [share, share] } }
  }
  const hits = new ByImage()
  for (const { image, isBad } of drawn) hits.add(image, Number(isBad))
  const { accuracy: rate, interval } = rateOf(hits)
  if (rate === null || !interval) return { suspects, random, estimate: null }
  const rest = population - suspects.audited
  // Chance moves only the labels that nobody has seen, and no limit can pass what is known.
  const spread = Math.sqrt(rest * (rest - random.audited))
  const shareAt = (limit: number): number => {
    const bad = suspects.bad + rest * rate + spread * (limit - rate)
    return Math.min(Math.max(bad, known.bad), population - known.audited + known.bad) / population
  }
  return {
    suspects,
    random,
    estimate: { share: shareAt(rate), interval: [shareAt(interval[0]), shareAt(interval[1])] },
  }
}
