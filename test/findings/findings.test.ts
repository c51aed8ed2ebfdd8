import { describe, expect, test } from 'vitest'
import { filterFromText } from '../../src/contract/filter.ts'
import { findingsText } from '../../src/contract/finding-text.ts'
import { seededRandom } from '../../src/core/random.ts'
import { findingsOf } from '../../src/engine/analysis/findings/findings.ts'
import { filteredSampleIds } from '../../src/engine/browse/sample-index.ts'
import { desk, jsonl } from '../datasets/support.ts'
import { hasSharedData, sharedData } from '../support/shared-data.ts'

const pick = (items, random) => items[Math.floor(random() * items.length)]

async function withSamples() {
  const [user, random] = [desk(), seededRandom(4)]
  const samples = Array.from({ length: 900 }, (_, id) => {
    const [x, y] = [30 + 250 * random(), 30 + 200 * random()]
    return {
      id: `${id}`,
      image: `${Math.floor(id / 3)}.jpg`,
      expression: [pick(['striped', 'plain', 'old', 'new'], random), pick(['cup', 'dog', 'hat'], random)].join(' '),
      bbox_xyxy: [x, y, x + 100 + 50 * random(), y + 100 + 50 * random()],
      width: 640,
      height: 480,
      camera: pick(['day', 'dusk', 'night', 'indoor'], random),
      blur: Math.floor(random() * 6),
    }
  })
  await user.import(user.write('d.jsonl', jsonl(samples)))
  /** A wrong answer is the ground-truth box, moved aside. */
  const run = async (name, chanceOf, more = () => ({})) => {
    const rows = samples.map((sample) => {
      const isRight = random() < chanceOf(sample)
      const bbox_xyxy = sample.bbox_xyxy.map((at, corner) => (isRight || corner % 2 ? at : at + 110))
      return { id: sample.id, bbox_xyxy, ...more(sample, isRight, random) }
    })
    return (await user.predict(user.write(`${name}.jsonl`, jsonl(rows)), { name })).runId
  }
  return { db: user.db, run }
}

function expectFiltersToOpenTheirSamples(db, { run, findings, leads }) {
  for (const { filter, samples, examples } of [...findings, ...leads]) {
    const ids = filteredSampleIds(db, { ...filterFromText(filter), run: run.id })
    expect(ids.length, filter).toBe(samples)
    expect(ids).toEqual(expect.arrayContaining(examples))
  }
}

test('words and metadata make findings, and metadata that restates the result makes none', async () => {
  const { db, run } = await withSamples()
  const chanceOf = ({ expression, camera, blur }) =>
    blur >= 4 ? 0.4 : expression.includes('striped') && camera === 'night' ? 0.1 : 0.92
  const runId = await run('weak', chanceOf, (_, isRight) => ({
    myIoU: isRight ? 0.9 : 0.1,
    bucket: isRight ? 'a' : 'b',
  }))
  const found = findingsOf(db, { runId })
  expect(found.findings.map(({ where }) => where)).toEqual([
    'blur is 4 or more',
    'camera is “night” and the expression has “striped”',
  ])
  expect(found.notes).toEqual(['Not searched, as made from the results: the metadata myIoU, bucket.'])
  const [{ accuracy, restAccuracy, samples, pointsAtStake, interval }] = found.findings
  expect(pointsAtStake).toBeCloseTo(((restAccuracy - accuracy) * samples) / 900)
  expect(interval[0] < accuracy && accuracy < interval[1]).toBe(true)
  expectFiltersToOpenTheirSamples(db, found)

  const within = findingsOf(db, { runId, filter: { field: ['blur=0', 'blur=5', 'camera=day'], words: '-hat' } })
  expect(within.findings).toHaveLength(1)
  expectFiltersToOpenTheirSamples(db, within)
  expect(() => findingsOf(db, { runId, filter: { verdict: ['wrong'] } })).toThrow('chooses samples by their results')

  const even = await run('even', () => 0.8)
  expect(findingsText(findingsOf(db, { runId: even }))).toMatch(
    /^Nothing stands out\. In a group of 90 samples, a weakness of under \d+ points/,
  )
  const [differs] = findingsOf(db, { runId: even, versusId: runId }).findings
  expect(differs).toMatchObject({
    kind: 'differs',
    sentence: expect.stringMatching(/^even is [\d.]+ points ahead of weak where blur is 4 or more/),
  })
  expect(differs.accuracies[1]).toBeCloseTo(accuracy)
})

test('a fallback box is one habit, and so are an opening and long replies', async () => {
  const { db, run } = await withSamples()
  const runId = await run(
    'lazy',
    () => 0.7,
    (_, isRight, random) => ({
      ...(!isRight && { bbox_xyxy: [0, 0, 640, 480] }),
      text: `<think>${random() < 0.7 ? 'The image shows' : pick(['I can see', 'Here we have'], random)} it${' again'.repeat(!isRight && random() < 0.5 ? 40 : 0)}.</think>`,
    }),
  )
  const found = findingsOf(db, { runId })
  expect(found.findings.map(({ filter }) => filter).sort()).toEqual([
    'answerBox=repeated',
    'opening=the+image+shows',
    'replyOver=6',
  ])
  expectFiltersToOpenTheirSamples(db, found)
})

describe.skipIf(!hasSharedData)('on real predictions', () => {
  test("InternVL's crowded images and LLaVA's left edge are found", async () => {
    const user = desk()
    await user.import(sharedData('predictions/refcoco_testA_refs.jsonl'))
    const [internvl, llava] = [
      await user.predict(sharedData('predictions/internvl.jsonl'), { name: 'internvl' }),
      await user.predict(sharedData('predictions/llava.jsonl'), { name: 'llava' }),
    ].map(({ runId }) => findingsOf(user.db, { runId }))
    expect(internvl.findings[0].sentence).toBe(
      'Accuracy is 83.6% where the image has 4 or more labelled objects (598 samples), and 91.9% on the rest.',
    )
    expect(llava.findings.map(({ sentence }) => sentence)).toContain(
      '784 of 1,975 answers start within 1% of the left edge. Only 275 ground-truth boxes do.',
    )
    for (const found of [internvl, llava]) expectFiltersToOpenTheirSamples(user.db, found)
  })
})
