import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { importRun } from '../../src/engine/exports/bundle/import-bundle.ts'
import { importTags } from '../../src/engine/review/import-tags.ts'
import { reportSet } from '../../src/engine/review/set-report.ts'
import { desk, jsonl, quietly } from '../datasets/support.ts'
import { exported } from '../exports/support.ts'
import { cli } from '../support/cli.ts'
import { sharedCupsEngine } from '../support/engine.ts'
import { answer } from '../support/model-server.ts'
import { finishRun } from '../support/seed.ts'

const nextEngine = sharedCupsEngine()

async function cupsRun() {
  const engine = await nextEngine()
  return { ...engine, runId: await finishRun(engine.context, { name: 'first', patches: [engine.server.config] }) }
}

test("a set goes to a colleague and comes back with their tags, and neither's later work is lost", async () => {
  const { context } = await cupsRun()
  const colleague = desk()
  const run = (...args) => cli(context.workspace, ...args)
  const { ids } = (await run('review', 'draw', 'first', '--name', 'four', '--size', '4', '--seed', '3', '--json')).json
  const tagsFile = (tags) =>
    colleague.write('tags.jsonl', jsonl(ids.map((id, at) => ({ id, tags: at < tags ? ['Glare'] : [] }))))
  expect((await run('import', 'tags', tagsFile(1), '--run', 'first', '--reviewer', 'here')).status).toBe(0)
  const sent = join(colleague.folder, 'set.groundscope')
  await run('export', '--review-set', 'four', '--out', sent)

  const { runId } = await importRun(colleague.db, { path: sent }, quietly)
  expect(reportSet(colleague.db, 'four').tags).toEqual(reportSet(context.db, 'four').tags)
  importTags(colleague.db, { path: tagsFile(3), run: runId, reviewer: 'there' })
  importTags(context.db, { path: tagsFile(2), run: 'first', reviewer: 'here' })
  const { path } = await exported(colleague.workspace, { format: 'bundle', filter: { run: runId } })
  const back = await importRun(context.db, { path }, quietly)
  expect(back).toMatchObject({ name: 'first', total: 10 })
  expect(back.warnings.join()).toMatch(/4 samples changed.*The later work here stays/)
  expect((await importRun(context.db, { path }, quietly)).warnings[0]).toContain('0 samples changed')

  const figure = join(colleague.folder, 'tags.svg')
  const { json } = await run('review', 'report', 'four', '--figure', figure, '--json')
  expect(json.tags).toMatchObject([{ name: 'Glare', share: 0.625, kappa: 0.5 }])
  expect(readFileSync(figure, 'utf8')).toMatch(/Glare.*62\.5/s)
})

test('a model proposes tags after an estimate, goes on after a stop, and counts in no share', async () => {
  const { api, server, runId } = await cupsRun()
  const { id: setId } = await api.reviewSets.draw({
    name: 'all',
    filter: { run: runId, verdict: ['wrong'] },
    size: 6,
    seed: 0,
  })
  const request = {
    setId,
    model: { baseUrl: server.baseUrl, model: 'sees', concurrency: 1, price: { input: 2, output: 0 } },
  }
  const propose = async () => {
    const { jobId } = await api.reviewSets.propose(request)
    return vi.waitUntil(
      async () => (await api.jobs.list()).find(({ id, status }) => id === jobId && status !== 'running'),
      { timeout: 60_000 },
    )
  }
  server.calls.length = 0
  const estimate = await api.reviewSets.estimateProposals(request)
  expect(estimate).toMatchObject({ samples: 6, calls: 6, cost: (estimate.promptTokens * 2) / 1e6 })
  expect(server.calls).toEqual([])

  const reply = ({ prompt }) => {
    if (prompt.includes('saucer')) return 'I cannot tell.'
    return `Because.\nAnswer: ${prompt.includes('smaller') ? /(\d+)\. Wrong instance: The predicted/.exec(prompt)[1] : 'none'}`
  }
  server.intercept = (call, response) =>
    server.calls.length > 2 ? answer(401, { error: { message: 'no' } })(call, response) : reply(call)
  expect(await propose()).toMatchObject({ status: 'failed' })
  server.intercept = reply
  const asked = server.calls.length
  expect((await propose()).result).toMatchObject({
    failed: 2,
    spent: { calls: server.calls.length - asked },
    reviewer: { kind: 'model' },
  })
  expect(server.calls.every(({ image }) => image.startsWith('data:image/jpeg'))).toBe(true)

  const before = await api.reviewSets.report({ setId })
  expect(before).toMatchObject({
    reviewed: 0,
    tags: [{ name: 'Wrong instance', share: null, byReviewer: [{ share: 0.5 }] }],
  })
  expect((await api.browse.counts({ filter: { run: runId, tagged: true } })).total).toBe(0)
  const sampleIds = await api.browse.ids({ filter: { run: runId, set: setId } })
  const edits = [
    { kind: 'reviewed', sampleIds },
    { kind: 'tag', tagId: before.tags[0].tagId, sampleIds: [3] },
  ]
  await api.review.apply({ runId, edits })
  expect(await api.reviewSets.report({ setId })).toMatchObject({
    agreement: null,
    tags: [{ share: 1 / 6 }],
    models: [{ compared: 4, kappa: 0.5 }],
  })
  expect(await api.reviewSets.tables({ setId, format: 'markdown' })).toContain('sees (model-labelled)')
})
