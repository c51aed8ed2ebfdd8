import { project } from '../../src/core/comparison/trial.ts'
import { seededRandom } from '../../src/core/random.ts'

/** Counts of a part's samples: [mended, broke, still wrong, still right]. `drawn` of them are run. */
export const SCENARIOS = {
  'failures, and 100 of the rest; 1.2 points worse': [
    { counts: [79, 0, 221, 0], drawn: 300 },
    { counts: [0, 91, 0, 609], drawn: 100 },
  ],
  'a control of 20': [
    { counts: [79, 0, 221, 0], drawn: 300 },
    { counts: [0, 91, 0, 609], drawn: 20 },
  ],
  'breakage of 1 in 200, mostly unseen': [
    { counts: [40, 0, 3460, 0], drawn: 3500 },
    { counts: [0, 36, 0, 7264], drawn: 100 },
  ],
  'a subset of the failures too': [
    { counts: [900, 0, 2600, 0], drawn: 150 },
    { counts: [0, 700, 0, 6600], drawn: 150 },
  ],
  'one kind of failure; the rest is mixed': [
    { counts: [60, 0, 140, 0], drawn: 200 },
    { counts: [150, 180, 450, 1220], drawn: 100 },
  ],
  'a filter on wording; both parts mixed': [
    { counts: [120, 60, 200, 420], drawn: 80 },
    { counts: [30, 40, 400, 730], drawn: 80 },
  ],
  'nearly all of a small run': [
    { counts: [10, 0, 20, 0], drawn: 30 },
    { counts: [0, 6, 0, 64], drawn: 60 },
  ],
}

function drawPart({ counts, drawn }, random) {
  const left = [...counts]
  const standsFor = counts.reduce((sum, count) => sum + count)
  for (let taken = 0; taken < drawn; taken++) {
    let [at, kind] = [Math.floor(random() * (standsFor - taken)), 0]
    while (at >= left[kind]) at -= left[kind++]
    left[kind]--
  }
  const [mended, broke] = counts.map((count, kind) => count - left[kind])
  return { standsFor, wrongBefore: counts[0] + counts[2], drawn, mended, broke }
}

/** Draws trials from a known run, without replacement. */
export function simulate(parts, rounds, seed = 1) {
  const random = seededRandom(seed)
  const samples = parts.flatMap(({ counts }) => counts).reduce((sum, count) => sum + count)
  const truth = parts.reduce((sum, { counts }) => sum + counts[0] - counts[1], 0) / samples
  const found = Array.from({ length: rounds }, () => project(parts.map((part) => drawPart(part, random))))
  const mean = (measure) => found.reduce((sum, each) => sum + measure(each), 0) / rounds
  return {
    truth,
    bias: mean(({ difference }) => difference - truth),
    spread: Math.sqrt(mean(({ difference }) => (difference - truth) ** 2)),
    coverage: mean(({ interval }) => Number(interval[0] <= truth + 1e-12 && truth <= interval[1] + 1e-12)),
    width: mean(({ interval }) => interval[1] - interval[0]),
  }
}
