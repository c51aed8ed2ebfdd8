import { expect, test } from 'vitest'
import { importSeries } from '../../src/engine/datasets/series/import-series.ts'
import { findSeries } from '../../src/engine/store/series.ts'
import { scratchEngine } from '../support/engine.ts'
import { scratchFolder } from '../support/scratch.ts'
import { seedCups } from '../support/seed.ts'
import { writeCheckpoints } from './support.ts'

test('a series is renamed with the runs that are named after it', async () => {
  const { api, context } = scratchEngine()
  await seedCups(context)
  const folder = writeCheckpoints(scratchFolder())
  for (const name of ['tuned', 'other']) await importSeries(context.db, { name, folder, dataset: 'cups' }, () => {})
  await api.runs.rename({ runId: 1, name: 'untrained' })
  await expect(api.series.rename({ seriesId: 1, name: 'other' })).rejects.toThrow('exists')
  await api.series.rename({ seriesId: 1, name: ' grpo ' })
  const [first, ...later] = findSeries(context.db, 'grpo').checkpoints
  expect([first.run, ...later.map(({ run }) => run)]).toEqual(['untrained', ...later.map(({ step }) => `grpo-${step}`)])
})
