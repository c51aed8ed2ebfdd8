import { readdirSync } from 'node:fs'
import { createRouterClient } from '@orpc/server'
import { expect, onTestFinished, test } from 'vitest'
import { filterFromText } from '../../src/contract/filter.ts'
import { coloursOfRun } from '../../src/core/colours.ts'
import { partsOf } from '../../src/core/geometry/image-address.ts'
import { createRouter } from '../../src/engine/api/router.ts'
import { mergeWorkspaces } from '../../src/engine/exports/merge-workspaces.ts'
import { unembeddedIn } from '../../src/engine/store/embeddings.ts'
import { scratchEngine } from '../support/engine.ts'
import { startModelServer } from '../support/model-server.ts'
import { MODELS } from './blocks.ts'
import { blocksEngine, byName } from './support.ts'

test('the report tells four scripted agents apart', async () => {
  const { api, runOf, probe } = await blocksEngine()
  const [reports, ids] = [{}, {}]
  for (const name of Object.keys(MODELS)) {
    ids[name] = (await runOf(name)).runId
    const probes = name === 'sound' ? undefined : ['shuffle', 'no-words', 'blank', 'erase']
    reports[name] = await probe(ids[name], { probes })
  }
  const shortcuts = (name) =>
    reports[name].probes.filter(({ reading }) => reading === 'shortcut').map((each) => each.name)
  expect(shortcuts('sound')).toEqual([])
  expect(shortcuts('deaf')).toEqual(['shuffle', 'no-words'])
  expect(shortcuts('bag')).toEqual(['shuffle'])
  expect(shortcuts('blind')).toEqual(['shuffle', 'blank', 'erase'])

  // Probes' runs take their source's colour, and use up none.
  expect(Object.values(ids).map(coloursOfRun)).toEqual([1, 2, 3, 4].map(coloursOfRun))
  expect(coloursOfRun(reports.bag.probes[1].run.id)).toBe(coloursOfRun(ids.bag))

  const sound = byName(reports.sound)
  for (const name of ['mirror', 'pad', 'typos'])
    expect(sound[name]).toMatchObject({
      samples: 48,
      skipped: 0,
      accuracy: 1,
      difference: 0,
      sameAnswer: 1,
      reading: 'sound',
    })
  expect(sound.shuffle.interval[1]).toBeLessThan(0)
  expect(sound['no-words']).toMatchObject({
    accuracy: 0.25,
    sourceAccuracy: 1,
    difference: -0.75,
    sameAnswer: 0.25,
    lost: 36,
  })
  expect(sound.blank).toMatchObject({ accuracy: 0, noAnswer: 1, chance: { name: 'mean' } })
  // It finds no block of an erased colour, and takes the next one for an erased side.
  expect(sound.erase).toMatchObject({ accuracy: 0.5, sameAnswer: 0, chance: null })
  expect((await api.analysis.report({ runId: sound.erase.run.id })).images).toBe(12)
  expect(reports.sound.steady).toMatchObject({ probes: ['mirror', 'pad', 'typos'], samples: 48, accuracy: 1 })
  expect(byName(reports.bag).shuffle.sentence).toBe(
    'With the words shuffled it gives the same box for 100% of samples, so it makes little use of word order.',
  )

  const { findings } = await api.findings.search({ runId: ids.blind })
  expect(findings[0]).toMatchObject({ kind: 'probe', probe: 'blank', samples: 48, filter: 'sameUnder=blank' })
  expect(await api.browse.ids({ filter: { ...filterFromText(findings[0].filter), run: ids.blind } })).toHaveLength(48)
  expect((await api.findings.search({ runId: ids.sound })).findings).toEqual([])
  for (const run of [ids.sound, sound['no-words'].run.id])
    expect(await api.browse.ids({ filter: { run, changedUnder: ['no-words'] } })).toHaveLength(36)

  const { counts, pairs } = await api.probes.pairs({
    runId: ids.sound,
    probes: ['mirror'],
    group: 'same',
    offset: 0,
    limit: 1,
  })
  expect(counts).toMatchObject({ all: 48, changed: 0, steady: 48, skipped: 0 })
  expect(pairs).toMatchObject([
    { source: { expression: 'left block' }, derived: { card: { expression: 'right block' } } },
  ])

  // Runs that drew the same samples met the same dataset, so their probes compare as any runs do.
  const shuffles = ['sound', 'bag'].map((name) => byName(reports[name]).shuffle.run.id)
  expect((await api.compare.runs({ runIds: shuffles })).shared).toBe(48)
  const runIds = [ids.sound, ids.bag]
  expect(await api.probes.tables({ runIds, format: 'csv' })).toContain('shuffle: bag,same answer,100.0')
  const figure = await api.analysis.figure({ figure: { kind: 'probes', runIds }, format: 'svg', name: 'probes' })
  expect(await figure.file.text()).toContain('Shuffle: bag')
  const page = await api.exports.page({ subject: { runIds }, limit: 0 })
  expect(await page.file.text()).toContain('makes little use of word order')
})

test('probes are estimated first, share a cap, resume without asking twice, and stay under their source', async () => {
  const { api, context, runOf, probe, datasetId } = await blocksEngine(4)
  const { runId, server } = await runOf('sound', async (...asked) => ({
    ...(await MODELS.sound(...asked)),
    prompt_tokens: 10,
  }))
  const request = { probes: ['mirror', 'typos'], limit: 10, seed: 3 }
  const forecast = await api.probes.forecast({ run: runId, ...request })
  expect(forecast).toMatchObject({ drawn: 10, pool: 16, estimate: { samples: 20, calls: 20 } })
  expect(await api.datasets.list({ withProbes: true })).toHaveLength(1)

  server.requests.length = 0
  await expect(probe(runId, { ...request, patches: [{ limits: { tokens: 70 } }] })).rejects.toThrow('cap of 70 tokens')
  expect(server.requests).toHaveLength(7)
  expect((await api.probes.report({ runId })).notes).toEqual(['sound has no answer yet for 13 probed samples.'])
  const report = await probe(runId, { ...request, patches: [{ limits: { tokens: null } }] })
  expect(report.probes.map(({ samples }) => samples)).toEqual([10, 10])
  expect(await probe(runId, request)).toEqual(report)
  expect(server.requests).toHaveLength(20)
  await expect(probe(runId, { patches: [{ agent: { box: '0-1:xyxy' } }] })).rejects.toThrow('would alter the results')
  await expect(probe(report.probes[0].run.id)).rejects.toThrow('answers a probe itself')

  expect(await api.runs.list()).toMatchObject([{ name: 'sound', probed: { runs: 2, finished: 20, total: 20 } }])
  expect(await api.datasets.list()).toHaveLength(1)
  expect(readdirSync(context.workspace, { recursive: true }).filter((name) => name.endsWith('.png'))).toHaveLength(4)
  const other = scratchEngine().context
  expect(mergeWorkspaces(other.db, other.workspace, [context.workspace])).toMatchObject({
    runs: [{ name: 'sound' }],
    warnings: [expect.stringContaining('The probes stay')],
  })

  const { trashId } = await api.runs.delete({ runId })
  expect(await api.runs.list({ withProbes: true })).toEqual([])
  await api.workspace.restore({ trashId })
  expect(await api.probes.report({ runId })).toEqual(report)
  await api.runs.rename({ runId, name: 'mine' })
  expect((await api.probes.report({ runId })).probes[0].run.name).toBe('mine/mirror')
  await api.runs.delete({ runId })
  await api.datasets.delete({ datasetId })
  await api.workspace.compact()
  expect(context.db.prepare('SELECT count(*) FROM samples').pluck().get()).toBe(0)
})

test('a failed call is in no figure, and an image that is linked anew is followed', async () => {
  const { api, context, runOf, probe } = await blocksEngine(3)
  const { runId, server } = await runOf('sound')
  const answer = server.answer
  server.answer = (task, response) =>
    task.query === 'right block' ? Object.assign(response, { statusCode: 422 }) && {} : answer(task)
  const [mirror] = (await probe(runId, { probes: ['mirror'] })).probes
  expect(mirror).toMatchObject({ samples: 9, errors: 3, accuracy: 1 })

  const [{ imageId }] = await api.probes.samples({ run: runId, probes: ['mirror'] })
  const [unembedded] = unembeddedIn(context.db, (await api.runs.get({ runId: mirror.run.id })).datasetId)
  expect(partsOf(unembedded.path).transforms).toEqual([{ kind: 'mirror' }])
  context.db.exec('UPDATE images SET path = NULL WHERE derived_from IS NULL')
  await expect(api.probes.image({ imageId })).rejects.toThrow('This image is missing')
  await expect(probe(runId)).rejects.toThrow('no sample of "sound" has its image')
})

test('a label that is corrected leaves the report under corrected labels, until the run is probed under them', async () => {
  const { api, context, runOf, probe, datasetId } = await blocksEngine(3)
  const { runId } = await runOf('sound')
  await probe(runId, { probes: ['mirror'] })
  const [sampleId] = await api.datasets.findSamples({ datasetId, ids: ['0-0'] })
  await api.annotate.change({ sampleId, change: { truth: [{ x1: 0, y1: 0, x2: 9, y2: 9 }] } })
  const corrected = createRouterClient(createRouter(context.under('corrected')))
  expect((await api.probes.report({ runId })).probes).toMatchObject([{ samples: 12, accuracy: 1 }])
  expect((await corrected.probes.report({ runId })).probes).toMatchObject([{ samples: 11, skips: { relabelled: 1 } }])
  await corrected.probes.start({ run: runId, probes: ['mirror'] })
  await context.jobs.find('probe', runId).ended
  expect((await corrected.probes.report({ runId })).probes).toMatchObject([
    { samples: 12, accuracy: 11 / 12, difference: 0 },
  ])
})

test('paraphrases are written once by a chat model, and only by one that was asked for', async () => {
  const { api, runOf, probe } = await blocksEngine(3)
  const chat = await startModelServer()
  onTestFinished(chat.close)
  chat.intercept = ({ prompt }) => {
    const phrase = JSON.parse(/Phrase: (.*)/.exec(prompt)[1])
    return phrase.includes('beside') ? 'Sorry, I cannot see the picture.' : `<think>Hm.</think>"that ${phrase}"`
  }
  const { runId } = await runOf('sound')
  await expect(probe(runId, { probes: ['paraphrase'] })).rejects.toThrow('need a chat model')
  expect((await api.probes.forecast({ run: runId })).notes).toEqual([expect.stringContaining('Paraphrase is left out')])

  const request = { probes: ['paraphrase'], paraphraser: { baseUrl: chat.baseUrl, model: 'writer' } }
  const { calls } = (await api.probes.forecast({ run: runId, ...request })).paraphrasing
  const report = await probe(runId, request)
  expect(report.probes).toMatchObject([{ samples: 6, skips: { 'no-paraphrase': 6 }, sameAnswer: 1 }])
  expect(report.notes).toEqual([expect.stringContaining('model-labelled: writer')])
  const { pairs } = await api.probes.pairs({ runId, probes: ['paraphrase'], group: 'all', offset: 0, limit: 1 })
  expect(pairs[0].derived.card.expression).toBe('that left block')
  await probe((await runOf('bag')).runId, request)
  expect(chat.calls).toHaveLength(calls)
})
