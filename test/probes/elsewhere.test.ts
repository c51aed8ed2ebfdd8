import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { importProbeAnswers } from '../../src/engine/datasets/predictions/probe-answers.ts'
import { cli } from '../support/cli.ts'
import { MODELS } from './blocks.ts'
import { blocksEngine, byName } from './support.ts'

const lines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n')
const readRows = (folder) =>
  readFileSync(join(folder, 'samples.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
const answered = (folder, rows) =>
  Promise.all(rows.map(async (row) => ({ ...row, ...(await MODELS.sound(join(folder, row.image), row.expression)) })))
const idsAndBoxes = (rows) => rows.map(({ id, bbox_xyxy }) => ({ id, bbox_xyxy }))

async function importedRun() {
  const engine = await blocksEngine(4)
  const { api, folder, rows, context } = engine
  const own = idsAndBoxes(await answered(folder, rows))
  const { runId } = await api.datasets.uploadPredictions({ dataset: 'blocks', name: 'theirs', lines: lines(own) })
  const file = (name, text) => {
    writeFileSync(join(context.workspace, name), text)
    return join(context.workspace, name)
  }
  return { ...engine, runId, own, file, out: join(context.workspace, 'out') }
}

test('a model that runs elsewhere answers an exported folder, from the command line', async () => {
  const { context, out, file, folder } = await importedRun()
  const probe = (...args) => cli(context.workspace, 'probe', 'theirs', ...args, '--json')
  expect(await probe()).toMatchObject({ status: 2, stderr: expect.stringContaining('--export FOLDER') })
  expect(await probe('--export', folder)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('holds no probes'),
  })
  expect((await probe('--export', out, '--seed', '7')).json).toMatchObject({ samples: 8 * 16 })

  const rows = readRows(out)
  expect(rows[0]).toMatchObject({ id: 'mirror:7:0-0', source_id: '0-0', expression: 'right block', width: 180 })
  const typo = rows.find(({ id }) => id === 'typos:7:0-0')
  expect(readFileSync(join(out, typo.image))).toEqual(readFileSync(join(folder, 'blocks-0.png')))
  const { json } = await probe('--answers', file('answers.jsonl', lines(idsAndBoxes(await answered(out, rows)))))
  expect(byName(json)).toMatchObject({
    mirror: { samples: 16, skipped: 0, accuracy: 1, sourceAccuracy: 1, difference: 0, interval: [0, 0], sameAnswer: 1 },
    pad: { accuracy: 1, sameAnswer: 1 },
    'no-words': { accuracy: 0.25 },
    erase: { accuracy: 0.5, sameAnswer: 0 },
  })
  expect((await probe()).json).toEqual(json)
})

test('answers are read as an import reads them, and those for anything else are refused whole', async () => {
  const { api, context, runId, out, file, own, probe } = await importedRun()
  const read = (name, text, request) =>
    importProbeAnswers(context.db, { run: runId, path: [file(name, text)], ...request }, () => {})
  await expect(read('a.jsonl', lines(own))).rejects.toThrow('Export its probes first')
  await probe(runId, { folder: out, probes: ['mirror', 'pad', 'shuffle'] })
  const rows = await answered(out, readRows(out))
  const good = idsAndBoxes(rows)
  const withId = (id) => lines([...good, { id, bbox_xyxy: [] }])

  await expect(read('a.jsonl', withId('mirror:1:0-0'))).rejects.toThrow(
    /mirror with seed 1\. Expected .* mirror, pad, shuffle with seed 0/,
  )
  await expect(read('a.jsonl', withId('blank:0:0-0'))).rejects.toThrow('answers the probe blank')
  await expect(read('a.jsonl', withId('pad:0:other'))).rejects.toThrow('not in the draw')
  await expect(read('a.jsonl', withId('0-0'))).rejects.toThrow('1 row matched no sample')
  await expect(read('a.jsonl', lines(good), { probes: ['pad'] })).rejects.toThrow('answers the probe mirror')
  await expect(read('a.jsonl', lines(good), { seed: 2 })).rejects.toThrow('has no probe with seed 2')
  await expect(read('a.jsonl', lines(own))).rejects.toThrow('do not say which probe')
  expect(await api.runs.list({ withProbes: true })).toHaveLength(1)

  const thousandths = ({ bbox_xyxy, width, height }) =>
    bbox_xyxy.map((value, at) => Math.round((1000 * value) / (at % 2 ? height : width)))
  const csv = [
    'picture;phrase;reply',
    ...rows.map((row) => `/data/${row.image};${row.expression};[${thousandths(row)}]`),
  ]
  await read('a.csv', `\ufeff${csv.join('\r\n')}`, {
    map: { image: 'picture', expression: 'phrase', text: 'reply' },
    box: '0-1000:xyxy',
  })
  expect(byName(await api.probes.report({ runId }))).toMatchObject({
    mirror: { samples: 16, accuracy: 1 },
    pad: { sameAnswer: 1 },
    shuffle: { samples: 16 },
  })

  expect((await read('b.jsonl', lines(good.slice(0, 10)))).warnings).toEqual([
    'The earlier answers to mirror are in the trash.',
    'There is no row for 6 of the 16 samples of mirror.',
  ])
  expect(byName(await api.probes.report({ runId }))).toMatchObject({
    mirror: { samples: 10, pending: 6 },
    pad: { samples: 16 },
  })
})
