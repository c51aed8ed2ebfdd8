import type { SeriesReplies } from '../../../contract/series.ts'
import { traitsOfReply } from '../../../core/answers/reply-traits.ts'
import { countsOf } from '../../../core/facets/slices.ts'
import { repliesOf } from '../../store/filter-facts.ts'
import type { SeriesSamples } from './series-samples.ts'

const MOST_OPENINGS = 4
/** An opening is followed once it has this share of some step's replies. */
const REPEATED = 0.1

/** It reads every reply of every step. */
export function seriesReplies({ db, checkpoints, ids }: SeriesSamples): SeriesReplies {
  const read = checkpoints.map((checkpoint) => {
    const traits = Array.from(repliesOf(db, checkpoint.runId, ids), ([, reply]) => traitsOfReply(reply))
    const lengths = Int32Array.from(traits.flatMap(({ words }) => words || [])).sort()
    const counts = countsOf(traits.flatMap(({ opening }) => opening ?? []))
    return { ...checkpoint, replies: lengths.length, medianWords: lengths[lengths.length >> 1] ?? null, counts }
  })
  const peaks = read
    .flatMap(({ counts, replies }) => [...counts].filter(([, count]) => count > 1 && count >= REPEATED * replies))
    .sort((a, b) => b[1] - a[1])
  const openings = [...new Set(peaks.map(([opening]) => opening))].slice(0, MOST_OPENINGS)
  return {
    openings,
    steps: read.map(({ counts, ...step }) => ({ ...step, openings: openings.map((text) => counts.get(text) ?? 0) })),
  }
}
