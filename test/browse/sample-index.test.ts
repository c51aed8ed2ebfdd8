import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { fillWorkspace } from '../../bench/support/large-workspace.ts'
import { COUNTED } from '../../src/contract/browse.ts'
import { emptyTrace } from '../../src/core/pipeline/trace.ts'
import { ColumnStore } from '../../src/engine/browse/column-store.ts'
import { browseOperations } from '../../src/engine/browse/operations.ts'
import { filteredSampleIds, SampleIndex } from '../../src/engine/browse/sample-index.ts'
import { applyChange } from '../../src/engine/review/apply-change.ts'
import { openDatabase } from '../../src/engine/store/database.ts'
import { resultOf, saveResult } from '../../src/engine/store/results.ts'
import { deleteView, listViews, saveView } from '../../src/engine/store/views.ts'
import { scratchFolder } from '../support/scratch.ts'

/** `db` stands for another process: the index reads through a connection of its own. */
function generated(samples = 200) {
  const folder = scratchFolder()
  const [db, reader] = [openDatabase(folder), openDatabase(folder)]
  onTestFinished(() => {
    db.close()
    reader.close()
  })
  db.pragma('synchronous = OFF')
  fillWorkspace(db, { samples, runs: 2, tracedRuns: 2 })
  const browse = browseOperations(reader)
  return { db, browse, ids: (filter) => browse.ids({ filter }) }
}

const list = (values) => values.map((value) => `'${value}'`).join()
const AREA = "(truth ->> '$[0].x2' - truth ->> '$[0].x1') * (truth ->> '$[0].y2' - truth ->> '$[0].y1') / 307200.0"
const TAGS = 'SELECT 1 FROM taggings t WHERE t.sample_id = s.id AND ifnull(t.run_id, 1) = 1'

/** The same conditions in plain SQL. */
const SQL = {
  split: (values) => `split IN (${list(values)})`,
  verdict: (values) => `iif(r.correct, 'correct', 'wrong') IN (${list(values)})`,
  blame: (values) => `r.blame IN (${list(values)})`,
  outcome: (values) => `r.outcome IN (${list(values)})`,
  size: (values) =>
    `CASE WHEN ${AREA} < 0.05 THEN 'under-5' WHEN ${AREA} < 0.1 THEN '5-10' WHEN ${AREA} < 0.2 THEN '10-20' ELSE 'over-20' END IN (${list(values)})`,
  cell: (values) =>
    `json_array('neither', 'only-other', 'only-this', 'both') ->> (2 * r.correct + o.correct) IN (${list(values)})`,
  tag: (values) => `EXISTS (${TAGS} AND tag_id IN (${list(values)}))`,
  tagged: (value) => `EXISTS (${TAGS}) = ${value}`,
  reviewed: (value) => `EXISTS (SELECT 1 FROM reviews WHERE sample_id = s.id AND run_id = 1 AND reviewed) = ${value}`,
  recalled: (value) => `r.recalled = ${value}`,
  reasoning: (value) => `(r.steps > 0) = ${value}`,
  iouMin: (value) => `r.iou >= ${value}`,
  iouMax: (value) => `r.iou <= ${value}`,
  words: (value) => `' ' || expression LIKE '% ${value}%'`,
  traceWords: (value) => `(SELECT trace FROM traces WHERE run_id = 1 AND sample_id = s.id) LIKE '%A ${value} %'`,
}

function bySql(db, filter) {
  const conditions = Object.entries(filter).flatMap(([name, value]) => SQL[name]?.(value) ?? [])
  const order = { 'iou-ascending': 'round(r.iou, 6),', 'iou-descending': 'round(r.iou, 6) DESC,' }[filter.sort] ?? ''
  return db
    .prepare(
      `SELECT s.id FROM samples s JOIN results r ON r.sample_id = s.id AND r.run_id = 1
       JOIN results o ON o.sample_id = s.id AND o.run_id = 2 WHERE ${['true', ...conditions].join(' AND ')} ORDER BY ${order} s.id`,
    )
    .pluck()
    .all()
}

test('filters, orders and counts agree with SQL while the workspace changes', () => {
  const { db, browse } = generated()
  const some = (...values) => fc.subarray(values, { minLength: 1 })
  const conditions = Object.entries({
    split: some('val', 'testA', 'testB', 'g-val'),
    verdict: some('correct', 'wrong'),
    blame: some('wrong-pick', 'loose-box', 'rejected'),
    outcome: some('chosen', 'rejected'),
    size: some('under-5', '5-10', '10-20', 'over-20'),
    cell: some('both', 'only-this', 'only-other', 'neither'),
    tag: some(1, 2, 9),
    tagged: fc.boolean(),
    reviewed: fc.boolean(),
    recalled: fc.boolean(),
    reasoning: fc.boolean(),
    iouMin: fc.constantFrom(0, 0.3, 1),
    iouMax: fc.constantFrom(0, 0.5, 0.9),
    words: fc.constantFrom('man', 'left', 'c'),
    traceWords: fc.constantFrom('red', 'green'),
    sort: fc.constantFrom('iou-ascending', 'iou-descending'),
  }).map(([name, values]) => fc.tuple(fc.constant(name), values))
  const edits = fc.record({
    kind: fc.constantFrom('tag', 'reviewed'),
    tagId: fc.constantFrom(1, 2, 9),
    sampleIds: fc.array(fc.integer({ min: 1, max: 200 }), { maxLength: 40 }),
  })
  fc.assert(
    fc.property(
      fc.array(fc.oneof(...conditions), { maxLength: 3 }),
      edits,
      fc.constantFrom(1, 2),
      (chosen, edit, runId) => {
        applyChange(db, { runId, edits: [edit] })
        const filter = { ...Object.fromEntries(chosen), run: 1, versus: 2 }
        expect(browse.ids({ filter })).toEqual(bySql(db, filter))
        const { facets } = browse.counts({ filter })
        for (const [facet, value] of [
          ['split', 'val'],
          ['blame', 'wrong-pick'],
          ['tag', 9],
          ['cell', 'neither'],
        ]) {
          expect(facets[facet].get(String(value)) ?? 0).toBe(bySql(db, { ...filter, [facet]: [value] }).length)
        }
      },
    ),
    { seed: 8, numRuns: 150 },
  )
})

describe('words', () => {
  test('in expressions: starts of words, phrases, negation, and corrections', () => {
    const { db, ids } = generated(4)
    ;['Woman left of the CAFÉ', 'man on the left', 'of left men', '100% "cotton"'].forEach((text, index) => {
      db.prepare('UPDATE samples SET expression = ? WHERE id = ?').run(text, index + 1)
    })
    const find = (words) => ids({ dataset: 1, words })
    expect(['man', 'café', 'lef of', '"left of"', '“left of”', 'left -wom', '100%', '" ( *'].map(find)).toEqual([
      [2],
      [1],
      [1, 3],
      [1],
      [1],
      [2, 3],
      [4],
      [1, 2, 3, 4],
    ])
    db.exec("INSERT INTO corrections (sample_id, expression) VALUES (4, 'a linen shirt')")
    expect([find('linen'), ids({ dataset: 1, corrected: true })]).toEqual([[4], [4]])
  })

  test('in traces: replies and thinking of this run, never prompts, and no syntax', () => {
    const { db, ids } = generated(4)
    const say = (runId, sampleId, reply) => {
      const call = {
        role: 'selector',
        prompt: 'boilerplate',
        reply,
        thinking: 'Hmm,\numbrellas',
        durationMs: 1,
        model: 'm',
        notes: [],
      }
      saveResult(db, runId, sampleId, resultOf({ ...emptyTrace('paper', ''), calls: [call] }))
    }
    const find = (traceWords) => ids({ run: 1, traceWords })
    say(1, 2, 'I cannot tell')
    say(2, 3, 'I cannot tell')
    expect(
      ['umbrella', '"cannot tell"', '"tell cannot"', 'boilerplate', '-umbrella', 'NOT (tell* OR "'].map(find),
    ).toEqual([[2], [2], [], [], [1, 3, 4], []])
    say(1, 2, 'Now I can')
    expect(find('cannot')).toEqual([])
    db.exec('DELETE FROM runs')
    expect(db.prepare("SELECT count(*) FROM trace_words WHERE trace_words MATCH 'umbrella'").pluck().get()).toBe(0)
  })
})

test('a run lists its own samples, with pending ones last in either order', () => {
  const { db, browse, ids } = generated(6)
  expect(ids({ run: 1 })).toEqual([1, 2, 3, 4, 5, 6])
  expect(browse.counts({ filter: { run: 1 } }).total).toBe(6)
  db.exec(`DELETE FROM results WHERE run_id = 1 AND sample_id > 3;
    UPDATE results SET iou = sample_id / 10.0 WHERE run_id = 1;
    UPDATE results SET outcome = 'pending', iou = NULL, correct = NULL, blame = NULL WHERE run_id = 1 AND sample_id = 1`)
  expect(ids({ run: 1, sort: 'iou-ascending' })).toEqual([2, 3, 1])
  expect(ids({ run: 1, sort: 'iou-descending' })).toEqual([3, 2, 1])
  expect(ids({ run: 1, verdict: ['pending'] })).toEqual([1])
  expect(ids({ run: 2, versus: 1, cell: ['both', 'only-this', 'only-other', 'neither'] })).toEqual([2, 3])
  expect(browse.counts({ filter: { run: 1, iouMin: 0.3 } })).toMatchObject({ total: 1, unfiltered: 3 })
  expect(filteredSampleIds(db, { dataset: 1, blame: ['error'] })).toHaveLength(6)
})

test('a visit keeps its list while tagging takes samples out of the filter', () => {
  const { db, browse } = generated()
  const filter = { run: 1, verdict: ['wrong'], reviewed: false, sort: 'iou-descending' }
  const [first, second, third, ...rest] = browse.ids({ filter, visit: 'a' })
  applyChange(db, { runId: 1, edits: [{ kind: 'tag', tagId: 9, sampleIds: [second] }] })

  const { cards } = browse.page({ filter, visit: 'a', offset: 1, limit: 1 })
  expect(cards).toMatchObject([{ id: second, tagIds: [9], reviewed: true, hasImage: false }])
  expect(browse.locate({ filter, visit: 'b', sampleId: second })).toBeNull()
  expect(browse.neighbours({ filter, sampleId: second })).toEqual({
    position: null,
    total: rest.length + 2,
    previous: first,
    next: third,
    nextFailure: third,
  })
  expect(browse.neighbours({ filter, sampleId: rest.at(-1) })).toMatchObject({ next: null, nextFailure: first })
  applyChange(db, { runId: 1, edits: [{ kind: 'reviewed', sampleIds: [third, ...rest], on: true }] })
  expect(browse.neighbours({ filter, sampleId: first })).toMatchObject({ position: 0, nextFailure: null })
})

test('views are named once, and a view of a deleted run says so', () => {
  const { db, ids } = generated(6)
  const view = saveView(db, { name: '  Hard   cases ', filter: { run: 2, verdict: ['wrong'] } })
  expect(() => saveView(db, { name: 'hard cases', filter: { run: 1 } })).toThrow('already a view named "Hard cases"')
  saveView(db, { ...view, name: 'Harder' })
  expect(listViews(db)).toEqual([
    { id: view.id, name: 'Harder', datasetId: 1, filter: { dataset: 1, run: 2, verdict: ['wrong'] } },
  ])
  ids(view.filter)
  db.exec('DELETE FROM runs WHERE id = 2')
  expect(() => ids(view.filter)).toThrow('a run that no longer exists')
  deleteView(db, view.id)
  expect(listViews(db)).toEqual([])
})

test('saved columns give the same answers as fresh ones, whatever has changed since', () => {
  const { db } = generated()
  const answers = (index) => {
    const rows = index.select({ run: 1, words: 'the', sort: 'iou-ascending' })
    return [rows.ids(), COUNTED.map((facet) => rows.counts(facet))]
  }
  const saved = () => db.prepare('SELECT * FROM saved_columns').all()
  for (const change of [
    `UPDATE samples SET fields = '{"light":"dim"}' WHERE id < 50`,
    'UPDATE results SET correct = 1 - correct WHERE sample_id < 3',
    "INSERT INTO corrections (sample_id, expression) VALUES (7, 'the red one on the left')",
    'DELETE FROM results WHERE sample_id > 190',
    'UPDATE images SET width = 6400',
  ]) {
    const before = new SampleIndex(db, new ColumnStore(db, 0))
    answers(before)
    before.store.save()
    db.exec(change)
    const restored = answers(new SampleIndex(db))
    expect(saved()).toHaveLength(2)
    db.exec('SAVEPOINT fresh; DELETE FROM saved_columns')
    expect(restored, change).toEqual(answers(new SampleIndex(db)))
    db.exec('ROLLBACK TO fresh; RELEASE fresh')
  }
})
