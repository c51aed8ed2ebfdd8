import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fillWorkspace } from '../../bench/support/large-workspace.ts'
import { SETTLED } from '../../src/contract/review.ts'
import { seededRandom } from '../../src/core/random.ts'
import { allocate, differenceOfShares, stratifiedMean } from '../../src/core/statistics/strata.ts'
import { drawSet } from '../../src/engine/browse/draw-set.ts'
import { filteredSampleIds, SampleIndex } from '../../src/engine/browse/sample-index.ts'
import { applyChange } from '../../src/engine/review/apply-change.ts'
import { importTags } from '../../src/engine/review/import-tags.ts'
import { readReview } from '../../src/engine/review/read-review.ts'
import { compareSets, reportSet } from '../../src/engine/review/set-report.ts'
import { findSet, membersOf, nameReviewers } from '../../src/engine/store/review-sets.ts'
import { findRun } from '../../src/engine/store/runs.ts'
import { desk, jsonl } from '../datasets/support.ts'

const expected = JSON.parse(readFileSync(join(import.meta.dirname, '../fixtures/analysis/agreement.json'), 'utf8'))
const FAILURES = { run: 1, verdict: ['wrong'] }
const WRONG_INSTANCE = 10

function study() {
  const user = desk()
  const { db } = user
  db.pragma('synchronous = OFF')
  fillWorkspace(db, { samples: 420, runs: 2, tracedRuns: 0 })
  db.exec('DELETE FROM taggings; DELETE FROM reviews')
  const tell = (reviewer, rows, more) =>
    importTags(db, { path: user.write('tags.jsonl', jsonl(rows)), run: 1, reviewer, ...more })
  return {
    db,
    tell,
    draw(request) {
      const set = drawSet(db, { name: 'set', filter: FAILURES, size: 60, seed: 1, ...request })
      const members = membersOf(db, set.id)
      /** One digit a sample, in the queue's order: 1 for the tag. */
      const rate = (reviewer, digits, more) =>
        tell(
          reviewer,
          [...digits].map((digit, at) => ({ id: members[at].sourceId, tags: digit === '1' ? ['wrong instance'] : [] })),
          more,
        )
      return { ...set, members, ids: members.map(({ sampleId }) => sampleId), rate }
    },
  }
}

test('a set is repeatable, holds only what passed, and stays as it was drawn', () => {
  const { db, draw } = study()
  const failures = filteredSampleIds(db, FAILURES)
  const { id, ids } = draw()
  expect(failures).toEqual(expect.arrayContaining(ids))
  expect(new Set(ids).size).toBe(60)
  expect(draw({ name: 'sorted', filter: { ...FAILURES, sort: 'iou-descending' } }).ids).toEqual(ids)
  expect(draw({ name: 'other', seed: 2 }).ids).not.toEqual(ids)
  expect(draw({ name: 'all', size: 5000 }).size).toBe(failures.length)
  expect(() => draw({ name: ' SET ' })).toThrow('already a review set named "set"')
  expect(() => draw({ name: 'none', filter: { run: 1, words: 'zzz' } })).toThrow('nothing to draw')
  expect(() => draw({ name: 'thin', by: 'split', size: 3 })).toThrow('8 strata')
  db.exec('UPDATE results SET correct = 1')
  expect(filteredSampleIds(db, { run: 1, set: id })).toEqual(ids)
})

test('a stray tag under a third name leaves kappa alone, unless the set names that person', () => {
  const { db, draw } = study()
  const set = draw({ size: 6 })
  set.rate('one', '111000')
  set.rate('two', '110001')
  const before = reportSet(db, 'set')
  set.rate('three', '0')
  const { id, reviewers } = findSet(db, 'set')
  expect(reportSet(db, id)).toEqual({ ...before, caveats: [expect.stringContaining('three (1 sample)')] })
  expect(before).toMatchObject({ agreement: 'cohen', kappa: expect.closeTo(1 / 3) })
  nameReviewers(
    db,
    id,
    reviewers.map((reviewer) => reviewer.id),
  )
  expect(reportSet(db, id)).toMatchObject({ agreement: 'fleiss', caveats: [] })
})

test.each(expected.cases)(
  'kappa $kappa and the shares agree with scikit-learn and statsmodels',
  ({ ratings, kappa }) => {
    const { db, draw } = study()
    const set = draw({ size: ratings[0].length })
    for (const [number, digits] of ratings.entries()) set.rate(`rater ${number}`, digits)
    set.rate('a model', '1'.repeat(set.size), { modelLabelled: true })
    const report = reportSet(db, 'set')
    const share = ratings.join('').replaceAll('0', '').length / ratings.join('').length
    const { scored, correct } = findRun(db, 1)
    expect(report).toMatchObject({
      agreement: ratings.length > 2 ? 'fleiss' : 'cohen',
      models: [{ modelLabelled: true, kappa: expect.closeTo(0) }],
    })
    expect(report.tags).toMatchObject([
      {
        name: 'Wrong instance',
        share: expect.closeTo(share, 12),
        kappa: expect.closeTo(kappa, 12),
        accuracyLost: { share: expect.closeTo(share * (1 - correct / scored), 12) },
      },
    ])
  },
)

test.each(expected.differences)("the difference of two shares has Newcombe's interval", ({ shares, interval }) => {
  expect(differenceOfShares(...shares).interval).toEqual(interval.map((end) => expect.closeTo(end, 12)))
})

test('strata get their share of the draw, and none gets nothing or more than it has', () => {
  expect(allocate([700, 290, 10], 50)).toEqual([35, 14, 1])
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1, maxLength: 8 }),
      fc.integer({ min: 8, max: 500 }),
      (sizes, size) => {
        const drawn = allocate(sizes, size)
        const sum = (counts) => counts.reduce((total, count) => total + count)
        expect(sum(drawn)).toBe(Math.min(size, sum(sizes)))
        expect(drawn.every((count, at) => count >= 1 && count <= sizes[at])).toBe(true)
      },
    ),
    { seed: 1 },
  )
})

test('the interval covers the true share where images cluster and a stratum is drawn thinly', () => {
  const random = seededRandom(1)
  const strata = [
    { images: 30, rate: 0.2, population: 1000 },
    { images: 20, rate: 0.6, population: 3000 },
  ]
  let covered = 0
  for (let round = 0; round < 500; round++) {
    const observations = strata.flatMap(({ images, rate }, stratum) =>
      Array.from({ length: images }, (_, image) =>
        Array(3).fill({ image: image + 100 * stratum, stratum, value: Number(random() < rate) }),
      ).flat(),
    )
    const [low, high] = stratifiedMean(
      observations,
      strata.map(({ population }) => population),
    ).interval
    covered += Number(low <= 0.5 && high >= 0.5)
  }
  expect(covered / 500).toBeGreaterThan(0.93)
  expect(covered / 500).toBeLessThan(0.99)
})

test('disagreements are a queue, and what is settled stands beside the originals', () => {
  const { db, draw } = study()
  const { id, ids, rate } = draw({ size: 4 })
  rate('a', '1100')
  rate('b', '1010')
  rate('m', '0001', { modelLabelled: true })
  const index = new SampleIndex(db)
  const queue = { run: 1, set: id, disputed: true, reviewer: SETTLED }
  expect([...index.ids(queue)]).toEqual([ids[1], ids[2]])
  expect([...index.ids({ run: 1, set: id, tag: [WRONG_INSTANCE] })]).toEqual(ids.slice(0, 3))

  const settle = (edit) => applyChange(db, { runId: 1, reviewerId: SETTLED, edits: [edit] })
  settle({ kind: 'tag', tagId: WRONG_INSTANCE, sampleIds: [ids[1]] })
  expect(index.select(queue).neighboursOf(null).nextFailure).toBe(ids[2])
  expect(reportSet(db, id)).toMatchObject({
    disputed: 2,
    settled: 1,
    tags: [{ share: 0.5, settled: { share: 0.625 } }],
  })
  settle({ kind: 'reviewed', sampleIds: [ids[2]] })
  expect(index.select(queue).progress()).toEqual({ failures: 2, reviewed: 2 })
  expect(reportSet(db, id)).toMatchObject({ caveats: [], tags: [{ share: 0.5, kappa: 0, settled: { share: 0.5 } }] })
})

test('a part of a set is said to be one, and a tag that one set lacks is compared with zero', () => {
  const { db, draw, tell } = study()
  draw().rate('a', '1110')
  const other = draw({ name: 'other', size: 5, filter: { run: 2, verdict: ['wrong'] } })
  tell(
    'a',
    other.members.map(({ sourceId }) => ({ id: sourceId, tags: [] })),
    { run: 2 },
  )
  const { sets, tags } = compareSets(db, 'set', 'other')
  expect(sets[0].caveats.join()).toContain('4 of its 60 samples')
  expect(tags).toMatchObject([{ shares: [{ share: 0.75 }, { share: 0 }], difference: 0.75 }])
})

test("a tags file is one reviewer's verdicts, taken whole or not at all", () => {
  const { db, tell } = study()
  expect(tell('a', [{ ID: 's1', Tags: ['Glare', 'glare', 'Wrong label'], note: 'hm', score: 1 }])).toMatchObject({
    createdTags: ['Glare'],
    warnings: [expect.stringContaining('not score')],
  })
  tell('b', [{ id: 's1', tags: [], note: 'fine' }])
  expect(readReview(db, 1, 1)).toEqual({ tagIds: [9, 11], note: 'a: hm\n\nb: fine', reviewed: true })
  tell('A', [{ id: 's1', tags: [] }], { run: 2 })
  expect(readReview(db, 1, 1).tagIds).toEqual([9, 11])

  const good = { id: 's1', tags: ['New'] }
  expect(() => tell('a', [good, { id: 'nope', tags: [] }])).toThrow('line 2: the run "run-1" has no sample "nope"')
  expect(() => tell('a', [good, good])).toThrow('repeats the sample')
  expect(() => tell('a', [{ id: 's1', tags: 'Glare' }])).toThrow('expected a list of names')
  expect(() => tell('a', [good], { modelLabelled: true })).toThrow("holds a person's tags")
  expect(() => tell('settled', [good])).toThrow('settled disagreements')
  expect(tell('a', [{ id: 's1', tags: [] }]).warnings).toEqual(['Replaced what a had said of 1 sample.'])
  expect(readReview(db, 1, 1)).toMatchObject({ tagIds: [], note: 'a: hm\n\nb: fine' })
})

test('a list of ids is a filter', () => {
  const { db } = study()
  db.exec("UPDATE samples SET source_id = 'a,b' WHERE id = 9")
  expect(filteredSampleIds(db, { dataset: 1, ids: ['s7, s3', 'a,b'] })).toEqual([3, 7, 9])
  expect(() => filteredSampleIds(db, { run: 1, ids: ['s7,s0'] })).toThrow('no sample with the id s0')
})
