import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { storedCall } from '../../src/engine/store/calls.ts'
import { compact } from '../../src/engine/store/compact.ts'
import { tracesMatching } from '../../src/engine/store/filter-facts.ts'
import { pack, unpack } from '../../src/engine/store/packing.ts'
import { loadTrace, saveTraces } from '../../src/engine/store/traces.ts'
import { releasedBy } from '../released/support.ts'

test('a value comes back as its JSON would, to the last bit and in its order', () => {
  const bulk = fc.oneof(fc.jsonValue(), fc.array(fc.oneof(fc.double(), fc.constantFrom(0.5, '\0', undefined))))
  fc.assert(
    fc.property(fc.record({ before: fc.jsonValue(), bulk, after: fc.string() }), (value) => {
      expect(JSON.stringify(unpack(...pack(value, { bulk: null })))).toBe(JSON.stringify(value))
    }),
    { numRuns: 500, examples: [[{ bulk: JSON.parse('[{"b": 0.1, "2": 0.2, "__proto__": 0.3}]') }]] },
  )
})

test('what was packed once still reads', () => {
  const packed = Buffer.from(
    'gbgCACDw8N084s93zUnQy8rXJiiwAONIcowjGIw/X3gbxNZhAw4sC18/O1U9tKx6omJncXFGO4tJZGiuZLGIPMc4JWHR6J19NAMR38NZnuK+wJsL/zk=',
    'base64',
  )
  expect(unpack('{"detections":null,"model":"m"}', packed)).toEqual({
    detections: [{ box: { x1: 0.1, x2: 640 }, score: 0.5, concept: 'é' }],
    model: 'm',
  })
})

test("compacting packs an earlier release's traces and calls, which read and are found as before", async () => {
  const { db } = releasedBy('117f4b8').openReleased().context
  const [traces, calls] = [
    'SELECT run_id, sample_id FROM traces',
    "SELECT key FROM calls WHERE NOT instr(key, ' ')",
  ].map((sql) => db.prepare(sql).raw().all())
  const described = db
    .prepare(
      "SELECT DISTINCT run_id, value ->> 'description' AS text FROM traces, json_each(trace, '$.candidates') WHERE text <> ''",
    )
    .raw()
    .all()
  const state = () => ({
    traces: traces.map((ids) => loadTrace(db, ...ids)),
    calls: calls.map(([key]) => storedCall(db, key)),
    found: described.map(([runId, text]) => tracesMatching(db, runId, text.match(/[a-z]+/g).join(' '))),
  })
  const bytes = db.prepare('SELECT sum(length(trace) + ifnull(length(packed), 0)) FROM traces').pluck()
  const [before, bytesBefore] = [state(), bytes.get()]
  expect(before.found.flat()).not.toEqual([])

  await compact(db)
  expect(state()).toEqual(before)
  expect(bytes.get()).toBeLessThan(bytesBefore / 2)
  expect(db.prepare('SELECT count(packed) FROM calls').pluck().get()).toBeGreaterThan(0)
})

test('a description that no reply holds is still found in a packed trace', () => {
  const { db } = releasedBy('117f4b8').openReleased().context
  const trace = loadTrace(db, 1, 1)
  trace.candidates[0].description = 'a marmalade tabby'
  saveTraces(db, 1, [[1, trace]])
  expect(tracesMatching(db, 1, 'marmalade')).toEqual([1])
  expect(loadTrace(db, 1, 1)).toEqual(trace)
})
