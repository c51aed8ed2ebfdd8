import { expect, test } from 'vitest'
import { comparePairs } from '../../src/core/comparison/pair.ts'
import { samplesNeeded } from '../../src/core/comparison/sample-size.ts'
import { project } from '../../src/core/comparison/trial.ts'
import { formatPercent } from '../../src/core/format.ts'
import { seededRandom } from '../../src/core/random.ts'
import { signedPoints } from '../../src/core/scoring/figures.ts'
import { compareRuns } from '../../src/engine/analysis/compare-runs.ts'
import { promptHistories } from '../../src/engine/analysis/prompt-history.ts'
import { scoreRun } from '../../src/engine/analysis/score-run.ts'
import { comparisonTables } from '../../src/engine/analysis/tables/comparison.ts'
import { renderTables } from '../../src/engine/analysis/tables/render.ts'
import { sampleIdsOf } from '../../src/engine/store/run-samples.ts'
import { cli } from '../support/cli.ts'
import { sharedCupsEngine } from '../support/engine.ts'
import { finishRun } from '../support/seed.ts'
import { SCENARIOS, simulate } from './simulated-trials.ts'
import { labelsOf } from './support.ts'

test.each(Object.entries(SCENARIOS))('the projection is unbiased and its interval holds the truth: %s', (_, parts) => {
  const { bias, spread, coverage, width } = simulate(parts, 600)
  expect(Math.abs(bias)).toBeLessThan((4 * spread) / Math.sqrt(600))
  expect(coverage).toBeGreaterThan(0.94)
  expect(width).toBeLessThan(8 * spread)
})

test('a control in which nothing broke leaves room for breakage, and no control gives no projection', () => {
  const filtered = { standsFor: 100, wrongBefore: 100, drawn: 100, mended: 10, broke: 0 }
  const control = { standsFor: 900, wrongBefore: 0, drawn: 50, mended: 0, broke: 0 }
  expect(project([filtered, control])).toEqual({ difference: 0.01, interval: [expect.closeTo(-0.066, 2), 0.01] })
  expect(project([filtered, { ...control, drawn: 900 }]).interval).toEqual([0.01, 0.01])
  expect(project([filtered, { ...control, drawn: 0 }])).toBeNull()
})

test('the samples said to be needed find the difference four times in five', () => {
  const random = seededRandom(1)
  const images = Array.from({ length: samplesNeeded(0.05) }, (_, image) => image)
  const found = Array.from({ length: 400 }, () => {
    const draws = images.map(random)
    const a = { name: 'A', correct: Uint8Array.from(draws, (draw) => draw < 0.125) }
    const b = { name: 'B', correct: Uint8Array.from(draws, (draw) => draw > 0.925) }
    return comparePairs([a, b], images)[0]
  })
  expect(found.filter(({ significant }) => significant).length / 400).toBeCloseTo(0.8, 1)
  expect(samplesNeeded(0.05, found[0].variance) / images.length).toBeCloseTo(1, 0.5)
})

test('what rounds to zero has no sign', () => {
  expect([-0.0004, 0.0004, -0, -0.0006].map(signedPoints)).toEqual(['0.0', '0.0', '0.0', '-0.1'])
  expect(formatPercent(-0.0004)).toBe('0.0%')
})

const engine = sharedCupsEngine({ images: 8 })
const CONTRARY = { selector: { model: 'contrary' } }

/** "base" is right on 16 of 40. The contrary selector mends 8 of its failures and breaks all 16: 20 points worse. */
async function withBase() {
  const started = await engine()
  const { context, server } = started
  // Or every image's samples would share their selector calls.
  server.intercept = ({ stage }) => (stage === 'caption' ? `Two cups, seen in call ${server.calls.length}.` : undefined)
  const base = await finishRun(context, { name: 'base', patches: [server.config] })
  server.calls.length = 0
  return { ...started, base, db: context.db }
}

test('a trial on failures projects the true loss, and the full run pays only for the rest', async () => {
  const { context, server, api, db } = await withBase()
  const run = (...args) => cli(context.workspace, 'run', '--json', ...args)
  const options = ['--filter', 'verdict=wrong', '--control', '6', '--seed', '1', '--set', 'selector.model=contrary']
  const trial = await run('--from', 'base', '--name', 'trial', ...options)
  expect(trial.stderr).toContain('24 of 24 filtered samples, and 6 of 16 others')
  expect(trial.json).toMatchObject({ total: 30, chosenBy: 'base', projected: { difference: -0.2 } })
  expect(server.calls.map(({ stage }) => stage)).toEqual(Array(30).fill('select'))

  const { json } = await cli(context.workspace, 'compare', 'trial', 'base', '--json')
  expect(json).toMatchObject({
    onlyA: 8,
    onlyB: 6,
    pValue: null,
    interval: null,
    significant: false,
    chosenBy: ['base'],
  })
  expect(json.trial).toMatchObject({ mended: 8, broke: 6, control: { drawn: 6, standsFor: 16 } })
  expect(json.projected).toEqual({ difference: -0.2, interval: [-0.2, expect.closeTo(-0.04, 1)] })
  expect(compareRuns(db, ['base', 'trial']).pairs[0].projected).toEqual(json.projected)
  const text = renderTables(comparisonTables(json), 'text')
  expect(text).toMatch(/mended 8 and broke 6.*projects to -20\.0 points.*chosen by the results of base/s)
  expect(text).not.toMatch(/p [<=]|Holm/)

  const full = await run('--from', 'trial', '--full', '--name', 'full')
  expect(full.json).toMatchObject({ total: 40, correct: 8, chosenBy: null, trial: null, spent: { calls: 10 } })
  expect(compareRuns(db, ['full', 'base']).pairs[0]).toMatchObject({ difference: -0.2, pValue: expect.any(Number) })
  expect((await api.runs.get({ runId: full.json.id })).lineage).toMatchObject([
    { name: 'base', changed: ['selector.model'] },
    { name: 'trial', changed: [] },
  ])
})

async function finish({ api, context }, request) {
  const { runId } = await api.runs.start(request)
  await context.runner.jobOf(runId)?.ended
  return runId
}

test('a seed repeats a control, and another change on a trial is a trial of the same run', async () => {
  const started = await withBase()
  const { db } = started
  const drawn = async (name, seed) =>
    sampleIdsOf(db, await finish(started, { name, from: 'base', control: 4, limit: 12, seed, patches: [CONTRARY] }))
  const first = await drawn('one', 1)
  expect(first).toHaveLength(16)
  expect(await drawn('same', 1)).toEqual(first)
  expect(await drawn('other', 2)).not.toEqual(first)
  const again = await finish(started, { name: 'again', from: 'one', patches: [{ selector: { model: 'twin' } }] })
  expect(compareRuns(db, ['again', 'base']).pairs[0].projected.difference).toBe(0)
  expect(compareRuns(db, ['again', 'one']).pairs[0]).toMatchObject({ pValue: null })
  expect(labelsOf(scoreRun(db, again))).toEqual(['trial', 'chosen', 'subset'])

  db.prepare(
    "UPDATE results SET outcome = 'pending', iou = NULL, correct = NULL WHERE run_id = ? AND sample_id = ?",
  ).run(again, first[0])
  expect(compareRuns(db, ['again', 'base']).pairs[0].projected).toBeNull()
  await expect(finish(started, { name: 'x', from: 'base', full: true })).rejects.toThrow('Only a trial')
  await expect(finish(started, { name: 'x', dataset: 'cups', control: 3 })).rejects.toThrow('drawn from a run')
})

test("however a run's results chose the samples, the comparison says so and has no p-value", async () => {
  const started = await withBase()
  const { db, base, server } = started
  const settings = { ...server.config, ...CONTRARY }
  const failures = { run: base, verdict: ['wrong'] }
  const other = await finish(started, { name: 'other', from: base, patches: [CONTRARY] })
  const filtered = await finish(started, { name: 'filtered', dataset: 'cups', settings, filter: failures })
  // Nothing records how these ids were found.
  await finish(started, { name: 'listed', dataset: 'cups', settings, sampleIds: sampleIdsOf(db, filtered) })
  db.exec("UPDATE runs SET correct = 30 WHERE name = 'base'")
  for (const comparison of [
    compareRuns(db, [other, base], undefined, failures),
    compareRuns(db, [filtered, other]),
    compareRuns(db, ['listed', base]),
  ]) {
    expect(comparison).toMatchObject({ chosenBy: ['base'], pairs: [{ pValue: null, adjustedPValue: null }] })
    expect(labelsOf(comparison)).toContain('chosen')
  }
  const blind = compareRuns(db, [other, base], undefined, { wording: ['position'] })
  expect(blind).toMatchObject({ chosenBy: [], pairs: [{ pValue: expect.any(Number) }] })
})

test('the history of a prompt has each diff, its runs and their results', async () => {
  const started = await withBase()
  expect(promptHistories(started.db)).toEqual([])
  const rule = (answerOne) => [{ prompts: { answerOne } }]
  await finish(started, { name: 'terse', from: 'base', control: 2, patches: rule('End with "Answer: <number>".') })
  await finish(started, { name: 'full', from: 'terse', full: true })
  await finish(started, {
    name: 'polite',
    from: 'full',
    limit: 5,
    patches: rule('End kindly with "Answer: <number>".'),
  })
  const [{ name, versions }, ...others] = await started.api.analysis.prompts()
  expect([name, others]).toEqual(['answerOne', []])
  expect(versions).toMatchObject([
    { number: 0, from: null, runs: [{ name: 'base', accuracy: 0.4 }] },
    { number: 1, from: 0, runs: [{ name: 'terse', projected: { difference: 0, base: 'base' } }, { name: 'full' }] },
    { number: 2, from: 1, runs: [{ name: 'polite', scored: 5 }] },
  ])
  expect(versions[2].diff.filter(({ change }) => change)).toEqual([{ text: 'kindly ', change: 'added' }])
})
