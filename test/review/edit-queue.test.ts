import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { restore } from '../../src/engine/datasets/restore.ts'
import { applyChange, resolveChange } from '../../src/engine/review/apply-change.ts'
import { readReview } from '../../src/engine/review/read-review.ts'
import { createReviewer } from '../../src/engine/store/reviewers.ts'
import { listRuns } from '../../src/engine/store/runs.ts'
import { listTrash, moveToTrash } from '../../src/engine/store/trash.ts'
import { EditQueue } from '../../src/renderer/features/edits/edit-queue.ts'
import { desk, jsonl } from '../datasets/support.ts'

const api = vi.hoisted(() => ({ review: {} }))
vi.mock('../../src/renderer/api.ts', () => ({ api }))

const idle = () => new Promise(setImmediate)
const failure = () => new TypeError('Failed to fetch')

function storage() {
  const items = Object.create({
    getItem: (key) => items[key] ?? null,
    setItem: (key, value) => Object.assign(items, { [key]: value }),
    removeItem: (key) => delete items[key],
  })
  return items
}

const step = fc.record({
  kind: fc.constantFrom('tag', 'tag', 'tag', 'undo', 'switch', 'reload', 'import', 'delete', 'restore'),
  tagId: fc.constantFrom(1, 2),
  sampleIds: fc.subarray([1, 2], { minLength: 1 }),
  fault: fc.constantFrom(null, null, 'unresolved', 'unsent', 'unanswered'),
  mend: fc.constantFrom('save again', 'reload'),
})

test('tags end as their reviewers meant them, through undos, failed and lost requests, reloads, imports, deletes and restores', async () => {
  const user = desk()
  const { db } = user
  onTestFinished(vi.unstubAllGlobals)
  db.exec('PRAGMA synchronous = OFF; PRAGMA journal.synchronous = OFF')
  const load = (ids, options) =>
    user.import(
      user.write(
        'd.jsonl',
        jsonl(ids.map((id) => ({ id, image: 'a.jpg', expression: 'a cup', bbox_xyxy: [0, 0, 9, 9] }))),
      ),
      options,
    )
  await load([1, 2])
  await user.predict(user.write('p.jsonl', jsonl([1, 2].map((id) => ({ id, bbox_xyxy: null })))))
  const people = [1, createReviewer(db, { name: 'Second', kind: 'person' }).id]
  let fault
  api.review.resolve = async (change) => {
    if (fault === 'unresolved') throw failure()
    return resolveChange(db, change)
  }
  api.review.apply = async (change) => {
    if (fault === 'unsent') throw failure()
    const undo = applyChange(db, change)
    if (fault === 'unanswered') throw failure()
    return undo
  }

  const property = fc.asyncProperty(fc.array(step, { maxLength: 14, size: 'max' }), async (steps) => {
    db.exec('DELETE FROM taggings; DELETE FROM reviews')
    vi.stubGlobal('localStorage', storage())
    const meant = Object.fromEntries(people.map((id) => [id, { tags: new Set(), past: [] }]))
    let [reviewerId] = people
    let queue
    const reload = () => {
      queue = new EditQueue({ prefix: 'unsaved ', refresh: async () => {}, say() {}, complain() {} })
      queue.setReviewer(reviewerId)
      queue.resume()
      for (const id of people) meant[id].past = []
    }
    reload()
    // Nobody can tag what is in the trash, so the next edit restores it first.
    const restoreAll = () => listTrash(db).map(({ id }) => restore(db, id))
    for (const { kind, tagId, sampleIds, mend, ...chosen } of [...steps, { kind: 'restore' }]) {
      const mine = meant[reviewerId]
      if (['tag', 'undo', 'restore'].includes(kind)) restoreAll()
      if (kind === 'import')
        await load(sampleIds.filter((id) => user.samples().some(({ rowId }) => rowId === id)).concat(3), {
          replace: true,
          removeUnlisted: true,
        })
      else if (kind === 'delete') for (const run of listRuns(db)) moveToTrash(db, 'run', run)
      else if (kind === 'reload') reload()
      else if (kind === 'switch') {
        reviewerId = people.find((id) => id !== reviewerId)
        queue.setReviewer(reviewerId)
      } else if (kind === 'undo') {
        queue.undo()
        mine.tags = mine.past.pop() ?? mine.tags
      } else if (kind === 'tag') {
        fault = chosen.fault
        const change = { runId: 1, reviewerId, edits: [{ kind, tagId, sampleIds }] }
        queue.save({ action: { kind: 'review', change }, label: 'Tagged', about: `${tagId} ${sampleIds}` })
        await idle()
        fault = null
        if (chosen.fault && mend === 'reload') reload()
        else for (const edit of queue.state().unsaved) queue.retry(edit)
        const keys = new Set(sampleIds.map((id) => `${id} ${tagId}`))
        mine.past.push(mine.tags)
        mine.tags = keys.isSubsetOf(mine.tags) ? mine.tags.difference(keys) : mine.tags.union(keys)
      }
      await idle()
      expect(queue.state().unsaved).toEqual([])
      for (const id of listTrash(db).length > 0 ? [] : people) {
        for (const sampleId of [1, 2]) {
          const tagIds = [1, 2].filter((tag) => meant[id].tags.has(`${sampleId} ${tag}`))
          expect(readReview(db, sampleId, 1, id)).toEqual({ tagIds, note: '', reviewed: tagIds.length > 0 })
        }
      }
    }
  })
  await fc.assert(property, { seed: 23, numRuns: 150 })
})
