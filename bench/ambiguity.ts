// How often words read as ambiguous on the images of second-sample that show several people. It prints only totals.
// BENCH_HALF takes "Development" or "Held out" alone.
import { readFileSync } from 'node:fs'
import { distinctObjects, fromXywh } from '../src/core/geometry/box.ts'
import { parseExpression } from '../src/core/language/expression.ts'
import { isPerson } from '../src/core/language/subject.ts'
import { hasSharedData, sharedData } from '../test/support/shared-data.ts'
import { withConfidence } from './support/scratch-models.ts'

if (!hasSharedData) process.exit()

const rows = readFileSync(sharedData('second-sample', 'samples.jsonl'), 'utf8').trim().split('\n').map(JSON.parse)
const images = [...new Set(rows.map(({ image }) => image))].sort()
const HALVES = { Development: images.slice(0, 60), 'Held out': images.slice(60) }

/** None unless the image's labels name two people or more. */
function casesOf(image) {
  const path = sharedData('second-sample', 'images', image)
  const real = rows
    .filter((row) => row.image === image)
    .map(({ expression, split, bbox_xywh: box }) => ({
      kind: split.split('_')[0],
      path,
      expression,
      truth: fromXywh(box),
    }))
  const ofPeople = real.filter(({ expression }) => isPerson(parseExpression(expression).subject ?? ''))
  const people = distinctObjects(ofPeople.map(({ truth }) => truth))
  return people.length > 1 ? [{ kind: '"the person"', path, expression: 'the person', truth: people[0] }, ...real] : []
}

await withConfidence(async (confidenceIn) => {
  for (const [half, own] of Object.entries(HALVES)) {
    if ((process.env.BENCH_HALF ?? half) !== half) continue
    const results = []
    for (const sample of own.flatMap(casesOf)) {
      const evidence = await confidenceIn(sample, {})
      const second = await confidenceIn(sample, { confidence: { enabled: true } }, sample.truth)
      results.push({ kind: sample.kind, readings: [evidence.reading, second.reading] })
    }
    console.log(`${half}: ambiguous for the evidence method, and for an agent that gives the ground truth`)
    for (const [kind, some] of Map.groupBy(results, ({ kind }) => kind)) {
      const counts = [0, 1].map((at) => some.filter(({ readings }) => readings[at] === 'ambiguous').length)
      const shares = counts.map((count) => `${count} (${((100 * count) / some.length).toFixed(1)}%)`)
      console.log(`  ${kind}, of ${some.length}: ${shares.join(', ')}`)
    }
  }
})
