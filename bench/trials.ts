// How often a trial's 95% interval holds the true difference on the whole run.
import { seededRandom } from '../src/core/random.ts'
import { SCENARIOS, simulate } from '../test/analysis/simulated-trials.ts'

const points = (share) => (100 * share).toFixed(2).padStart(6)

console.log('10,000 trials each; truth, bias and width in points')
for (const [name, parts] of Object.entries(SCENARIOS)) {
  const { truth, bias, coverage, width } = simulate(parts, 10_000)
  console.log(
    `${name.padEnd(48)} truth ${points(truth)}  bias ${points(bias)}  width ${points(width)}  covered ${points(coverage)}%`,
  )
}

const random = seededRandom(2)
const between = (low, high) => low * (high / low) ** random()
function anyPart(wrongShare) {
  const size = Math.round(between(30, 10_000))
  const wrong = Math.round(size * wrongShare)
  const [mended, broke] = [wrong, size - wrong].map((count) => Math.round(count * between(0.002, 0.6)))
  const counts = [mended, broke, wrong - mended, size - wrong - broke]
  return { counts, drawn: Math.min(size, Math.round(between(10, 500))) }
}
const coverages = Array.from({ length: 500 }, (_, index) => {
  const parts = index % 2 ? [anyPart(1), anyPart(0)] : [anyPart(random()), anyPart(random())]
  return simulate(parts, 2000, index).coverage
}).sort((a, b) => a - b)
console.log(`500 random designs, 2,000 trials each: least ${points(coverages[0])}%, median ${points(coverages[250])}%`)
