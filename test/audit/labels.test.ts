import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createRouterClient } from '@orpc/server'
import { expect, test } from 'vitest'
import { fromXyxy } from '../../src/core/geometry/box.ts'
import { seededRandom } from '../../src/core/random.ts'
import { breakDown } from '../../src/engine/analysis/breakdown.ts'
import { compareRuns } from '../../src/engine/analysis/compare-runs.ts'
import { scoreRun } from '../../src/engine/analysis/score-run.ts'
import { createEngine } from '../../src/engine/api/engine.ts'
import { createRouter } from '../../src/engine/api/router.ts'
import { ColumnStore } from '../../src/engine/browse/column-store.ts'
import { SampleIndex } from '../../src/engine/browse/sample-index.ts'
import { importRun } from '../../src/engine/exports/bundle/import-bundle.ts'
import { changeLabel } from '../../src/engine/store/labels.ts'
import { findRun } from '../../src/engine/store/runs.ts'
import { loadTrace } from '../../src/engine/store/traces.ts'
import { labelsOf, sampleId } from '../analysis/support.ts'
import { cupsEngine, scratchEngine } from '../support/engine.ts'
import { finishRun, LEFT_CUP } from '../support/seed.ts'
import { addDataset, addRun, objectAt, streetRows } from './support.ts'

const boxAt = (place) => fromXyxy(objectAt(place))
const pick = (object, keys) => Object.fromEntries(keys.split(' ').map((key) => [key, object[key]]))
const FIGURES = 'scored correct accuracy interval images blame miss rejections noAnswers smallTargets meanOverSplits'

test.each([1, 2, 3])(
  'corrected labels give the figures of a dataset that was imported with them, seed %i',
  async (seed) => {
    const { context } = scratchEngine()
    const { db } = context
    const { judged } = context.under('corrected')
    const random = seededRandom(seed)
    const place = () => Math.floor(random() * 4)
    const rows = streetRows(20)
    const answers = [0, 1].map(() =>
      rows.map(({ id }) => ({ id, bbox_xyxy: random() < 0.1 ? null : objectAt(place()) })),
    )
    await addDataset(context, 'street', rows)
    // One run is there before the corrections, and one comes after them.
    const before = await addRun(context, 'street', 'before', answers[0])
    const source = scoreRun(db, before)
    const saved = new SampleIndex(db, new ColumnStore(db, 1))
    const mended = rows.flatMap((row) => {
      const [id, chance, to] = [sampleId(db, row.id), random(), place()]
      if (chance < 0.3) changeLabel(db, id, { truth: [boxAt(to)] })
      else if (chance < 0.45) changeLabel(db, id, { excluded: true })
      return chance < 0.3 ? { ...row, bbox_xyxy: objectAt(to) } : chance < 0.45 ? [] : row
    })
    const after = await addRun(context, 'street', 'after', answers[1])
    await addDataset(context, 'mended', mended)
    const twins = [await addRun(context, 'mended', 'a', answers[0]), await addRun(context, 'mended', 'b', answers[1])]

    for (const [at, runId] of [before, after].entries()) {
      for (const rule of [undefined, { threshold: 0.25, inclusive: true }])
        expect(pick(scoreRun(judged, runId, rule), FIGURES)).toEqual(pick(scoreRun(db, twins[at], rule), FIGURES))
      expect(breakDown(judged, runId)).toEqual(breakDown(db, twins[at]))
      expect(pick(findRun(judged, runId), 'scored correct')).toEqual(pick(findRun(db, twins[at]), 'scored correct'))
    }
    const pair = (from, ids) => pick(compareRuns(from, ids).pairs[0], 'onlyA onlyB neither difference interval pValue')
    expect(pair(judged, [before, after])).toEqual(pair(db, twins))
    expect(labelsOf(scoreRun(judged, before))).toEqual(['corrected labels'])
    expect(pick(scoreRun(db, before), FIGURES)).toEqual(pick(source, FIGURES))
    expect(scoreRun(db, before).corrected.accuracy).toBe(scoreRun(judged, before).accuracy)
    expect(scoreRun(judged, before).source.accuracy).toBe(source.accuracy)

    // Columns that were saved under the source labels are patched.
    saved.select({ run: before })
    saved.store.save()
    const wrong = (from, run) => new SampleIndex(from).select({ run, verdict: ['wrong'] }).counts('miss')
    expect(wrong(judged, before)).toEqual(wrong(db, twins[0]))

    for (const { id, bbox_xyxy } of rows)
      changeLabel(db, sampleId(db, id), { truth: [fromXyxy(bbox_xyxy)], excluded: false })
    expect(pick(scoreRun(judged, before), FIGURES)).toEqual(pick(source, FIGURES))
    expect(db.prepare('SELECT count(corrected) FROM results').pluck().get()).toBe(0)
  },
)

test('an ambiguous label is right on any reading, and new words count only for a run that was asked them', async () => {
  const { context } = scratchEngine()
  const { db } = context
  const { judged } = context.under('corrected')
  await addDataset(context, 'street', streetRows(1))
  changeLabel(db, sampleId(db, 's0'), { also: [boxAt(3)] })
  changeLabel(db, sampleId(db, 's1'), { expression: 'the lime car' })
  const rows = (first, more) => [
    { id: 's0', bbox_xyxy: objectAt(first) },
    { id: 's1', bbox_xyxy: objectAt(1), ...more },
  ]
  const runs = [
    await addRun(context, 'street', 'on the truth', rows(0)),
    await addRun(context, 'street', 'on the rival', rows(3, { expression: 'The lime car.' })),
    await addRun(context, 'street', 'on neither', rows(2), { labels: 'corrected' }),
    await addRun(context, 'street', 'says its words', rows(0, { expression: 'green car' }), { labels: 'corrected' }),
  ]
  const counts = (from) => runs.map((id) => scoreRun(from, id)).map(({ correct, scored }) => `${correct} of ${scored}`)
  expect(counts(db)).toEqual(['2 of 2', '0 of 1', '0 of 1', '2 of 2'])
  expect(counts(judged)).toEqual(['1 of 1', '2 of 2', '1 of 2', '1 of 1'])
  expect(scoreRun(judged, runs[1], { threshold: 0.9, inclusive: false })).toMatchObject({ correct: 2, blame: {} })
  expect(labelsOf(scoreRun(db, runs[1]))).toContain('other words')
  expect(compareRuns(judged, runs).shared).toBe(1)

  // The words change again, so that nobody was asked them.
  changeLabel(db, sampleId(db, 's1'), { expression: 'the olive car' })
  expect(counts(judged)).toEqual(['1 of 1', '1 of 1', '0 of 1', '1 of 1'])
})

test('a new run under corrected labels is asked their words, leaves out what is dropped, and travels so', async () => {
  const { context, server } = await cupsEngine({ images: 1 })
  const { db } = context
  const [reworded, dropped] = ['0/3', '0/4'].map((id) => sampleId(db, id))
  changeLabel(db, reworded, { expression: 'left cup', truth: [fromXyxy(LEFT_CUP)] })
  changeLabel(db, dropped, { excluded: true })
  const runId = await finishRun(context, { name: 'fixed', labels: 'corrected', patches: [server.config] })
  expect(loadTrace(db, runId, reworded).query).toBe('left cup')

  const engine = createEngine(context)
  const report = (labels) =>
    engine(
      new Request('http://engine/api/analysis/report', {
        method: 'POST',
        headers: { 'content-type': 'application/json', 'groundscope-labels': labels },
        body: JSON.stringify({ runId }),
      }),
    )
  const corrected = { total: 4, scored: 4, correct: 3, scoredAgainst: 'corrected', splits: [{ complete: true }] }
  expect(await (await report('corrected')).json()).toMatchObject(corrected)
  expect(await (await report('source')).json()).toMatchObject({ scored: 3, correct: 2, scoredAgainst: 'source' })
  expect((await report('mended')).status).toBe(400)

  const api = createRouterClient(createRouter(context.under('corrected')))
  const path = join(context.workspace, 'fixed.groundscope')
  writeFileSync(path, await (await api.exports.file({ format: 'bundle', filter: { run: runId } })).bytes())
  const other = scratchEngine().context
  const imported = await importRun(other.db, { path }, () => {})
  expect(findRun(other.db, imported.runId)).toMatchObject({ labels: 'corrected', scored: 3, correct: 2 })
  expect(findRun(other.under('corrected').judged, imported.runId)).toMatchObject({ scored: 4, correct: 3 })
})
