import { estimateBadLabels, mixed } from '../../src/core/audit/queue.ts'
import { seededRandom, seededShuffle } from '../../src/core/random.ts'

const meanOf = (values) => values.reduce((sum, value) => sum + Number(value), 0) / values.length

/**
 * Audits of one made-up dataset under many seeds, each stopped after so many verdicts. Bad labels gather in a third of the
 * images, and the ranking sees half of them. `ofQueue` is the share of bad ones among all that were judged.
 */
export function simulatedAudits({ labels, rate, verdicts, rounds }) {
  const random = seededRandom(1)
  const all = Array.from({ length: labels }, (_, at) => {
    const image = Math.floor(at / 4)
    const isBad = image % 3 === 0 && random() < 3 * rate
    return { image, isBad, score: random() + (isBad && random() < 0.5 ? 0.95 : 0) }
  })
  const suspects = all.toSorted((a, b) => b.score - a.score).slice(0, 100)
  const ranks = new Map(suspects.map((label, rank) => [label, rank]))
  const share = meanOf(all.map(({ isBad }) => isBad))
  const audits = Array.from({ length: rounds }, (_, seed) => {
    const queue = mixed(suspects, seededShuffle(all, seed).slice(0, 100)).map(({ item, isRandom }, place) => ({
      image: item.image,
      isRandom,
      rank: ranks.get(item) ?? null,
      isBad: place < verdicts ? item.isBad : null,
    }))
    const ofQueue = meanOf(queue.flatMap(({ isBad }) => isBad ?? []))
    return { ...estimateBadLabels(queue, labels).estimate, ofQueue }
  })
  return {
    share,
    mean: meanOf(audits.map((audit) => audit.share)),
    coverage: meanOf(audits.map(({ interval: [low, high] }) => low <= share && share <= high)),
    ofQueue: meanOf(audits.map(({ ofQueue }) => ofQueue)),
  }
}
