import { createRouterClient } from '@orpc/server'
import { expect, test } from 'vitest'
import { createRouter } from '../../src/engine/api/router.ts'
import { mergeWorkspaces } from '../../src/engine/exports/merge-workspaces.ts'
import { labelledSample } from '../../src/engine/store/labels.ts'
import { repliesOpenTo } from '../../src/engine/store/reply-sources.ts'
import { listSets } from '../../src/engine/store/review-sets.ts'
import { sampleIdsOf } from '../../src/engine/store/run-samples.ts'
import { findRun, listRuns } from '../../src/engine/store/runs.ts'
import { spendingOf } from '../../src/engine/store/spending.ts'
import { cli } from '../support/cli.ts'
import { cupsEngine, scratchEngine } from '../support/engine.ts'
import { decidedResults } from '../support/results.ts'
import { scratchFolder } from '../support/scratch.ts'
import { finishRun, seedCups } from '../support/seed.ts'

async function runShard(server, index, { images = 4, ...request } = {}) {
  const { context } = scratchEngine()
  await seedCups(context, { images })
  await finishRun(context, { name: 'a', shard: { index, count: 2 }, patches: [server.config], ...request })
  return context
}

test('merged shards equal a single run, however often they are merged', async () => {
  const { context: single, server } = await cupsEngine({ images: 4 })
  const expected = decidedResults(single.db, await finishRun(single, { name: 'a', patches: [server.config] }))
  const shards = [await runShard(server, 1), await runShard(server, 2)]
  const [first, second] = shards.map(({ db }) => decidedResults(db, 1).map((row) => row.source_id))
  expect([first.length % 5, first.length + second.length]).toEqual([0, 20])

  const { db, workspace } = scratchEngine().context
  const partial = await cli(workspace, 'merge', shards[0].workspace, '--json')
  expect(partial).toMatchObject({
    status: 1,
    json: { runs: [{ name: 'a', total: 20, finished: first.length, missing: second }] },
  })

  for (let times = 0; times < 2; times++) {
    expect(
      mergeWorkspaces(
        db,
        workspace,
        shards.map((shard) => shard.workspace),
      ).runs,
    ).toEqual([{ name: 'a', total: 20, finished: 20, errors: 0, missing: [] }])
    expect(decidedResults(db, 1)).toEqual(expected)
    expect(findRun(db, 'a')).toMatchObject({ correct: 8, pauseReason: null })
    expect(spendingOf(db, 1).spent.captioner).toEqual(spendingOf(single.db, 1).spent.captioner)
  }
  // Each shard's replies start with an owner of their own.
  const calls = 'SELECT DISTINCT substr(key, -43) FROM calls ORDER BY 1'
  expect(db.prepare(calls).all()).toEqual(single.db.prepare(calls).all())
  expect(repliesOpenTo(db, findRun(db, 'a'))).toHaveLength(
    1 + new Set(db.prepare('SELECT substr(key, 1, 17) FROM calls').pluck().all()).size,
  )
})

test('another config, other data or another subset is refused, and nothing is merged', async () => {
  const { context, server } = await cupsEngine({ images: 4 })
  const { workspace } = await runShard(server, 1)
  const merge = (other) => () => mergeWorkspaces(context.db, context.workspace, [workspace, other.workspace])
  expect(merge(await runShard(server, 2, { patches: [server.config, { filter: { minArea: 0 } }] }))).toThrow(
    /another config .*\(filter.minArea\)/,
  )
  expect(merge(await runShard(server, 2, { images: 1 }))).toThrow(/other data/)
  expect(merge(await runShard(server, 2, { limit: 1 }))).toThrow(/another choice of samples/)
  expect(merge({ workspace: scratchFolder() })).toThrow(/not a Groundscope workspace/)
  expect(listRuns(context.db)).toEqual([])
})

test("a merge carries people's work, once, and leaves a rejected correction out", async () => {
  const { server } = await cupsEngine({ images: 1 })
  const shard = await runShard(server, 1)
  const theirs = createRouterClient(createRouter(shard))
  const [sampleId] = sampleIdsOf(shard.db, 1)
  const edits = [2, 9].map((tagId) => ({ kind: 'tag', tagId, sampleIds: [sampleId] }))
  await theirs.review.apply({ runId: 1, edits: [...edits, { kind: 'note', sampleId, text: 'dark' }] })
  const truth = [{ x1: 1, y1: 2, x2: 30, y2: 40 }]
  await theirs.annotate.change({ sampleId, change: { truth } })
  const draw = await theirs.reviewSets.draw({ name: 'set', filter: { run: 1 }, size: 3, seed: 1 })

  const { context, api } = scratchEngine()
  const merge = () => mergeWorkspaces(context.db, context.workspace, [shard.workspace]).warnings.join()
  const label = () => labelledSample(context.db, sampleId).label
  for (let times = 0; times < 2; times++) merge()
  expect(await api.review.byReviewer({ sampleId, runId: 1 })).toMatchObject([{ tagIds: [2, 9], note: 'dark' }])
  expect(listSets(context.db)).toMatchObject([{ key: draw.key, size: 3 }])
  expect(label().truth).toEqual(truth)

  await api.annotate.change({ sampleId, change: { truth: null, expression: 'mine' } })
  expect(merge()).toBe('')
  expect(label().truth).not.toEqual(truth)

  const newer = [{ ...truth[0], x2: 35 }]
  await theirs.annotate.change({ sampleId, change: { truth: newer, expression: 'theirs' } })
  expect(merge()).toContain('another correction than yours (0/0)')
  expect(label()).toMatchObject({ truth: newer, expression: 'mine' })

  const conflicts = () => api.annotate.conflicts({ datasetId: 1 })
  const settle = async (keep) =>
    api.annotate.settle({ settlements: (await conflicts()).map((one) => ({ ...one, keep })) })
  expect(await conflicts()).toMatchObject([{ mine: { expression: 'mine' }, theirs: { expression: 'theirs' } }])
  await settle('mine')
  const newest = [{ ...truth[0], x2: 45 }]
  await theirs.annotate.change({ sampleId, change: { truth: newest } })
  merge()
  expect(await conflicts()).toMatchObject([{ field: 'truth', theirs: { truth: newest } }])
  await settle('theirs')
  merge()
  expect([await conflicts(), label()]).toMatchObject([[], { truth: newest, expression: 'mine' }])
})
