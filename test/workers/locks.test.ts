import { expect, onTestFinished, test } from 'vitest'
import { openDatabase } from '../../src/engine/store/database.ts'
import { cupsEngine } from '../support/engine.ts'

test('while another connection writes, the engine still answers, and its own writes follow in order', async () => {
  const { api, context, server } = await cupsEngine({ images: 1 })
  const other = openDatabase(context.workspace)
  onTestFinished(() => other.close())
  other.exec('BEGIN IMMEDIATE')
  const writes = Promise.all([
    api.annotate.change({ sampleId: 1, change: { expression: 'first' } }),
    api.annotate.change({ sampleId: 1, change: { expression: 'second' } }),
    api.browse.views.save({ name: 'All', filter: { dataset: 1 } }),
    api.review.tags.create({ name: 'Glare', colour: '#112233', scope: 'result' }),
    api.runs.start({ name: 'a', dataset: 'cups', limit: 1, patches: [server.config] }),
  ])
  // Only this event loop can release the lock, so a write that held the loop would fail.
  await api.datasets.list()
  await new Promise((resolve) => setTimeout(resolve, 100))
  expect((await api.traces.get({ sampleId: 1 })).label.expression).toBe('left cup')
  other.exec('COMMIT')
  await writes
  expect((await api.traces.get({ sampleId: 1 })).label.expression).toBe('second')
})
