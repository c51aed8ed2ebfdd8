import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { fillWorkspace } from '../../bench/support/large-workspace.ts'
import { InputError } from '../../src/core/errors.ts'
import { applyChange } from '../../src/engine/review/apply-change.ts'
import { readReview } from '../../src/engine/review/read-review.ts'
import { openDatabase } from '../../src/engine/store/database.ts'
import { tagsAgainstBlame } from '../../src/engine/store/reviews.ts'
import { createTag, listTags, updateTag } from '../../src/engine/store/tags.ts'
import { scratchFolder } from '../support/scratch.ts'

const MERGED = 2
const WRONG_LABEL = 9
const WRONG_INSTANCE = 10

function workspace() {
  const db = openDatabase(scratchFolder())
  onTestFinished(() => void db.close())
  db.pragma('synchronous = OFF')
  fillWorkspace(db, { samples: 4, runs: 2, tracedRuns: 0 })
  return {
    db,
    tag: (runId, tagId, sampleIds) => applyChange(db, { runId, edits: [{ kind: 'tag', tagId, sampleIds }] }),
  }
}

test('a tag about the label shows in every run, and one about a prediction in its own', () => {
  const { db, tag } = workspace()
  tag(1, MERGED, [1])
  tag(1, WRONG_LABEL, [1])
  expect(readReview(db, 1, 1)).toEqual({ tagIds: [MERGED, WRONG_LABEL], note: '', reviewed: true })
  expect(readReview(db, 1, 2)).toEqual({ tagIds: [WRONG_LABEL], note: '', reviewed: false })
  db.exec('DELETE FROM runs')
  expect(readReview(db, 1, null).tagIds).toEqual([WRONG_LABEL])
})

test('a toggle over several samples adds the tag unless all have it', () => {
  const { db, tag } = workspace()
  const tags = () => [1, 2].map((id) => readReview(db, id, 1).tagIds)
  tag(1, MERGED, [1])
  tag(1, MERGED, [1, 2, 2])
  expect(tags()).toEqual([[MERGED], [MERGED]])
  tag(1, MERGED, [1, 2])
  expect(tags()).toEqual([[], []])
})

test('R after a digit keeps the mark, and a digit that is taken back is no verdict', () => {
  const { db, tag } = workspace()
  const edit = (edit) => applyChange(db, { runId: 1, edits: [edit] })
  const marks = () => [1, 2, 3, 4].map((id) => readReview(db, id, 1).reviewed)
  tag(1, MERGED, [1, 2, 3])
  edit({ kind: 'reviewed', sampleIds: [1] })
  edit({ kind: 'reviewed', sampleIds: [4] })
  expect(marks()).toEqual([true, true, true, true])
  tag(1, WRONG_LABEL, [2])
  edit({ kind: 'note', sampleId: 3, text: 'dark' })
  edit({ kind: 'tag', tagId: MERGED, sampleIds: [1, 2, 3, 4], on: false })
  expect(marks()).toEqual([false, true, true, true])
  tag(1, WRONG_LABEL, [2])
  edit({ kind: 'note', sampleId: 3, text: '' })
  edit({ kind: 'reviewed', sampleIds: [4] })
  expect(marks()).toEqual([false, false, false, false])
})

test('a note that two windows write keeps both, also as typing goes on and a request is repeated', () => {
  const { db } = workspace()
  const write = (text, ...over) => {
    applyChange(db, { runId: 1, edits: [{ kind: 'note', sampleId: 1, text, over }] })
    return readReview(db, 1, 1).note
  }
  expect(write('dark', '')).toBe('dark')
  expect(write('blur', '')).toBe('dark\n\nblur')
  expect(write('blur', '')).toBe('dark\n\nblur')
  expect(write('blurred', '', 'blur')).toBe('dark\n\nblurred')
  expect(write('', 'something older')).toBe('dark\n\nblurred')
  expect(write('both', 'dark\n\nblurred')).toBe('both')
})

test('undo restores the state before any edit, and redo the state after', () => {
  const { db } = workspace()
  const state = () => [null, 1, 2].map((runId) => [1, 2, 3, 4].map((id) => readReview(db, id, runId)))
  const edits = fc.record({
    kind: fc.constantFrom('tag', 'reviewed', 'note'),
    tagId: fc.constantFrom(MERGED, WRONG_LABEL),
    sampleIds: fc.subarray([1, 2, 3, 4]),
    sampleId: fc.integer({ min: 1, max: 4 }),
    text: fc.constantFrom('', '<b>odd</b>', "it's"),
    on: fc.constantFrom(true, false, undefined),
  })
  fc.assert(
    fc.property(fc.constantFrom(1, 2), fc.array(edits, { maxLength: 3 }), (runId, chosen) => {
      const before = state()
      const undo = applyChange(db, { runId, edits: chosen })
      const after = state()
      const redo = applyChange(db, undo)
      expect(state()).toEqual(before)
      applyChange(db, redo)
      expect(state()).toEqual(after)
    }),
    { seed: 2, numRuns: 150 },
  )
})

test('a refused change changes nothing', () => {
  const { db, tag } = workspace()
  const edits = [
    { kind: 'note', sampleId: 1, text: 'kept?' },
    { kind: 'tag', tagId: MERGED, sampleIds: [1, 99] },
  ]
  expect(() => applyChange(db, { runId: 1, edits })).toThrow('Sample 99 is not in this run')
  expect(() => tag(null, MERGED, [1])).toThrow('Choose a run first')
  expect(() => tag(1, 99, [1])).toThrow(InputError)
  expect(readReview(db, 1, 1)).toEqual({ tagIds: [], note: '', reviewed: false })
})

test('tags keep their uses through a rename and an archive, and share out the digits', () => {
  const { db, tag } = workspace()
  expect(updateTag(db, { id: WRONG_INSTANCE, digit: null }).name).toBe('Wrong instance')
  const own = createTag(db, { name: 'Éclairage', colour: '#112233', scope: 'result' })
  expect(own.digit).toBe(0)
  expect(() => createTag(db, { ...own, name: ' éclairage' })).toThrow('already a tag named "Éclairage"')
  expect(() => updateTag(db, { id: own.id, name: ' ' })).toThrow('needs a name')
  tag(1, own.id, [3])

  expect(updateTag(db, { id: own.id, name: 'Lighting', digit: 2 })).toMatchObject({ name: 'Lighting', digit: 2 })
  expect(listTags(db).find(({ id }) => id === MERGED).digit).toBe(0)
  expect(updateTag(db, { id: own.id, archived: true }).digit).toBeNull()
  expect(readReview(db, 3, 1).tagIds).toEqual([own.id])
  expect(updateTag(db, { id: own.id, archived: false }).digit).toBe(2)
})

test("the chart counts this run's tags and the samples' own against this run's blame", () => {
  const { db, tag } = workspace()
  db.exec("UPDATE results SET correct = sample_id = 4, blame = iif(sample_id = 4, NULL, 'wrong-pick') WHERE run_id = 1")
  tag(1, MERGED, [1, 2])
  tag(2, MERGED, [3])
  tag(2, WRONG_LABEL, [4])
  expect(tagsAgainstBlame(db, 1)).toEqual([
    { tagId: MERGED, verdict: 'wrong', blame: 'wrong-pick', miss: null, count: 2 },
    { tagId: WRONG_LABEL, verdict: 'correct', blame: null, miss: null, count: 1 },
  ])
})
