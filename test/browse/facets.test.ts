import { expect, test } from 'vitest'
import { RUN_CHARTS } from '../../src/charts/run-charts.ts'
import { filterFromText, filterOn, filterToText } from '../../src/contract/filter.ts'
import { inNaturalOrder } from '../../src/core/facets/facet.ts'
import { BREAKDOWNS, FACET_NAMES, FACETS, STRATA } from '../../src/core/facets/facets.ts'
import { chartOf } from '../../src/engine/analysis/figures/named-charts.ts'
import { drawSet } from '../../src/engine/browse/draw-set.ts'
import { filteredSampleIds, SampleIndex } from '../../src/engine/browse/sample-index.ts'
import { selectsByResults } from '../../src/engine/runs/choose-samples.ts'
import { readings } from '../../src/engine/store/migrations/025-readings.ts'
import { loadResult, resultOf, saveResult } from '../../src/engine/store/results.ts'
import { sharedCupsEngine } from '../support/engine.ts'
import { finishRun } from '../support/seed.ts'

const engine = sharedCupsEngine()

test('every facet is a filter whose counts, strata and bars open the samples that they count', async () => {
  const { context, server } = await engine()
  const { db } = context
  const run = await finishRun(context, { name: 'base', patches: [server.config] })
  const index = new SampleIndex(db)
  const totalOf = (filter) => index.select(filterFromText(filterToText(filter))).total
  const all = { run, versus: run }
  const counted = FACET_NAMES.flatMap((name) => [...index.select(all).counts(name)].map((each) => [name, ...each]))
  expect(FACET_NAMES.filter((name) => !counted.some(([own]) => own === name))).toEqual([
    'history',
    'maskIou',
    'reading',
    'changedUnder',
    'sameUnder',
    'tag',
    'lookAlikes',
    'audited',
  ])
  for (const [name, key, count] of counted) expect(totalOf({ ...all, ...filterOn(name, key) }), name).toBe(count)

  expect(STRATA).toContain('wording')
  for (const by of STRATA) {
    const { strata } = drawSet(db, { name: by, filter: { run }, size: 10, seed: 0, by })
    expect(strata.reduce((sum, { population }) => sum + population, 0)).toBe(10)
    for (const { name, population } of strata.filter(({ name }) => name && !name.includes(',')))
      expect(totalOf({ run, ...filterOn(by, name) }), by).toBe(population)
  }

  expect(Object.keys(RUN_CHARTS)).toEqual(expect.arrayContaining(BREAKDOWNS))
  for (const kind of [...BREAKDOWNS.filter((name) => name !== 'lookAlikes'), 'misses', 'funnel']) {
    const { bars } = chartOf(db, { kind, runIds: [run] })
    expect(bars.map(({ opens }) => totalOf(opens))).toEqual(bars.map(({ detail }) => Number.parseInt(detail, 10)))
  }
})

test("a filter on a sample's facet does not choose by results, and one on a result's does", () => {
  expect(STRATA.filter((name) => !selectsByResults(filterOn(name, 'true')))).toEqual(BREAKDOWNS)
})

test('values come in their own order, splits in that of papers, and other texts by frequency', () => {
  const ordered = (name, counts) => inNaturalOrder(FACETS[name], new Map(Object.entries(counts)))
  expect(ordered('size', { 'over-20': 9, '5-10': 1, 'under-5': 2 })).toEqual(['under-5', '5-10', 'over-20'])
  expect(ordered('split', { '': 9, mine: 1, refcoco_testA: 2, refcoco_val: 1 })).toEqual([
    'refcoco_val',
    'refcoco_testA',
    'mine',
    '',
  ])
  expect(ordered('category', { cup: 1, bowl: 1, person: 5 })).toEqual(['person', 'bowl', 'cup'])
})

test('a filter finds the answers that read as ambiguous, also in a workspace from before it had a column', async () => {
  const { context, server } = await engine()
  const { db } = context
  const run = await finishRun(context, { name: 'read', patches: [server.config] })
  const { trace } = loadResult(db, run, 2)
  saveResult(
    db,
    run,
    2,
    resultOf({ ...trace, confidence: { value: 0.5, reading: 'ambiguous', rivals: [], hints: [] } }),
  )
  const found = () => filteredSampleIds(db, { run, reading: ['ambiguous'] })
  expect(await found()).toEqual([2])
  db.exec(`ALTER TABLE results DROP COLUMN reading; ${readings}`)
  expect(await found()).toEqual([2])
})
