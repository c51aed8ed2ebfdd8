import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { expect, onTestFinished, test, vi } from 'vitest'
import { importRun } from '../../src/engine/exports/bundle/import-bundle.ts'
import { findRun } from '../../src/engine/store/runs.ts'
import { desk, jsonl, quietly } from '../datasets/support.ts'
import { scratchEngine } from '../support/engine.ts'
import { writeCups } from '../support/seed.ts'
import { exported, lines, reviewedRuns } from './support.ts'

const reviewedRun = reviewedRuns()

const receive = (user, path, options) => importRun(user.db, { path, ...options }, quietly)

/** The run's bundle after `change` has edited its header and its entries. */
async function edited(run, user, change) {
  const rows = lines(gunzipSync((await run.export({ format: 'bundle' })).content))
  change(...rows)
  return user.write('edited.groundscope', gzipSync(jsonl(rows)))
}

test('a colleague gets the same results, traces, tags, notes, corrections and images', async () => {
  const run = await reviewedRun()
  const colleague = desk()
  const received = await receive(colleague, (await run.export({ format: 'bundle', withImages: true })).path)
  expect(received).toMatchObject({ name: 'first', dataset: 'cups', total: 10, correct: 4 })
  const request = { format: 'jsonl', traces: true }
  const theirs = await exported(colleague.workspace, { ...request, filter: { run: received.runId } })
  expect(lines(theirs.content)).toEqual(lines((await run.export(request)).content))
  const original = readFileSync(join(run.context.workspace, 'cups/cups-0.png'))
  expect(readFileSync(colleague.samples('cups')[0].path).equals(original)).toBe(true)
  expect(findRun(colleague.db, 'first').datasetFingerprint).toBe(findRun(run.context.db, 'first').datasetFingerprint)
})

test('it joins the same dataset under another name, and replaces no local work', async () => {
  const run = await reviewedRun()
  const colleague = desk()
  await colleague.import(await writeCups(colleague.folder))
  colleague.db.exec(`
    UPDATE tags SET name = 'Bad box' WHERE key = 'wrong-label';
    INSERT INTO tags (name, colour, scope) VALUES ('=glare', '#000000', 'sample');
    INSERT INTO corrections (sample_id, expression) SELECT id, 'mine' FROM samples WHERE source_id = '0/2'`)
  const { path } = await run.export({ format: 'bundle', filter: { run: run.runId, verdict: ['wrong'] } })
  const received = await receive(colleague, path)
  expect(received).toMatchObject({ dataset: 'd', total: 6 })
  expect(received.warnings[0]).toContain('6 of the 10 samples')
  const [first] = lines(
    (await exported(colleague.workspace, { format: 'jsonl', filter: { run: received.runId } })).content,
  )
  expect(first).toMatchObject({ tags: ['Wrong label', '=Glare (2)'], correction: { expression: 'mine' } })
  expect((await receive(colleague, path)).name).toBe('first-2')
  expect(colleague.samples()).toHaveLength(10)
  expect(colleague.db.prepare("SELECT count(*) FROM tags WHERE name LIKE '=%'").pluck().get()).toBe(2)
})

test('its labels never overwrite local ones, and another sample under a local id is kept apart', async () => {
  const run = await reviewedRun()
  const colleague = desk()
  await colleague.import(await writeCups(colleague.folder))
  const before = colleague.samples()
  const path = await edited(run, colleague, (_, first, second) => {
    first.sample.truth[0].x2 = 30
    second.sample.expression = 'something else'
  })
  const { warnings, correct } = await receive(colleague, path)
  expect(correct).toBe(4)
  expect(warnings.join()).toContain('another ground-truth box for 1 sample')
  expect(colleague.samples()).toEqual([
    ...before,
    expect.objectContaining({ id: '0/1-2', expression: 'something else' }),
  ])
})

test('no key, key variable or file path travels in either direction', async () => {
  vi.stubEnv('CUP_KEY', 'sk-only-mine')
  onTestFinished(() => vi.unstubAllEnvs())
  const run = await reviewedRun({ reasoner: { apiKeyEnv: 'CUP_KEY' } })
  const sent = String(gunzipSync((await run.export({ format: 'bundle' })).content))
  for (const secret of ['CUP_KEY', 'sk-only-mine', run.context.workspace]) expect(sent).not.toContain(secret)

  const colleague = desk()
  const outside = await colleague.image('private/a.jpg')
  await colleague.image('public/b.jpg')
  const path = await edited(run, colleague, (header, first, second) => {
    for (const config of [header.run.settings, header.run.record.config]) config.selector.apiKeyEnv = 'CUP_KEY'
    Object.assign(first.sample, { image: outside, file: outside })
    second.sample.image = '../private/a.jpg'
  })
  const { warnings } = await receive(colleague, path, { images: join(colleague.folder, 'public') })
  expect(JSON.stringify(findRun(colleague.db, 'first'))).not.toContain('CUP_KEY')
  expect(colleague.samples('cups').filter((sample) => sample.path)).toEqual([])
  expect(warnings.join()).toContain('sends your data there')
})

test('a damaged, newer or inconsistent file is refused, and leaves nothing', async () => {
  const run = await reviewedRun()
  const colleague = desk()
  const refuses = async (path, message) => expect(receive(colleague, await path)).rejects.toThrow(message)
  const { content } = await run.export({ format: 'bundle' })
  await refuses(colleague.write('cut', content.subarray(0, -5)), 'cut short')
  await refuses(colleague.write('text', 'hello'), 'not a whole .groundscope file')
  await refuses(colleague.write('other', gzipSync('{}\n')), 'not a run that Groundscope exported')
  await refuses(colleague.write('endless', gzipSync(Buffer.alloc(80e6, 'a'), { level: 1 })), 'more than the limit')
  const changed = (change) => edited(run, colleague, change)
  await refuses(
    changed((header) => Object.assign(header, { version: 3 })),
    'Update Groundscope',
  )
  await refuses(
    changed((header) => delete header.run.record.config.captioner),
    '"run.record.config.captioner"',
  )
  await refuses(
    changed((header) => Object.assign(header, { version: 1, run: { ...header.run, settings: { select: 5 } } })),
    '"run.record"',
  )
  await refuses(
    changed((_, first) => Object.assign(first.result.trace, { candidates: 3 })),
    '"result.trace.candidates" is wrong',
  )
  await refuses(
    changed((_, first) => Object.assign(first.result.trace, { oracle: 'query' })),
    "an oracle's trace",
  )
  await refuses(
    changed((_, first, second) => Object.assign(second.sample, first.sample)),
    'repeats the sample',
  )
  expect(colleague.db.prepare('SELECT * FROM datasets').all()).toEqual([])
})

test('a run arrives with its bill, its subset label, notes on its samples, and tags that mean what they meant', async () => {
  const run = await reviewedRun()
  await run.api.review.apply({
    runId: null,
    edits: [{ kind: 'note', sampleId: run.idOf('0/2'), text: 'on the sample' }],
  })
  const { id } = (await run.api.review.tags.list()).find(({ name }) => name === 'Wrong label')
  await run.api.review.tags.update({ id, name: 'Blurred' })
  onTestFinished(() => run.api.review.tags.update({ id, name: 'Wrong label' }))
  const receiving = async (request) => {
    const { api, context } = scratchEngine()
    const { runId } = await receive(context, (await run.export({ format: 'bundle', ...request })).path)
    return { api, report: await api.analysis.report({ runId }) }
  }

  const { api, report } = await receiving()
  const { spent, saved, elapsedMs } = await run.api.runs.get({ runId: run.runId })
  expect(report).toMatchObject({ spent, saved, elapsedMs, caveats: [] })
  expect(spent.promptTokens).toBeGreaterThan(0)
  const { note, tagIds } = await api.review.get({ sampleId: 3, runId: null })
  expect([note, (await api.review.tags.list()).find(({ id }) => id === tagIds[0]).name]).toEqual([
    'on the sample',
    'Blurred',
  ])

  const { report: part } = await receiving({ filter: { run: run.runId, verdict: ['wrong'] } })
  expect(part.caveats.map(({ label }) => label)).toContain('subset')
  expect(part.chosenBy).toBe('first')
  expect(part.spent.calls + part.saved.calls).toBeGreaterThan(0)
})

test.each([
  ['other images', { image: 'dogs.png' }],
  ['other things on images of the same name', { image: 'cups-0.png' }],
  ['images of the same name in another size', { image: 'cups-0.png', expression: 'left cup', width: 300, height: 200 }],
])('a dataset of the same name with %s is kept apart', async (_, row) => {
  const run = await reviewedRun()
  const colleague = desk()
  await colleague.import(colleague.write('own.jsonl', jsonl([{ id: '0/0', expression: 'a dog', ...row }])), {
    name: 'cups',
  })
  const { path } = await run.export({ format: 'bundle', filter: { run: run.runId, split: ['val'] } })
  const first = await receive(colleague, path)
  expect([first.dataset, (await receive(colleague, path)).dataset]).toEqual(['cups-2', 'cups-2'])
  expect(first.warnings.join()).toContain('does not seem to be')
  expect(colleague.samples('cups')).toHaveLength(1)
})
