import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { cli } from '../support/cli.ts'
import { sharedCupsEngine } from '../support/engine.ts'
import { startModelServer } from '../support/model-server.ts'
import { scratchFolder } from '../support/scratch.ts'
import { LEFT_CUP, writeCups } from '../support/seed.ts'

test('import, run, swap the selector, compare and export, as a script would', async () => {
  const workspace = scratchFolder()
  const server = await startModelServer()
  onTestFinished(server.close)
  const config = join(workspace, 'config.json')
  writeFileSync(config, `\ufeff${JSON.stringify(server.config)}`)
  const json = async (...args) => {
    const { status, json, stderr } = await cli(workspace, ...args, '--json')
    expect(status, stderr).toBe(0)
    return json
  }

  expect(await json('import', 'dataset', await writeCups(join(workspace, 'cups')), '--name', 'cups')).toMatchObject({
    samples: 10,
    images: 2,
    missingImages: 0,
  })
  expect(await json('run', '--dataset', 'cups', '--name', 'a', '--split', 'val', '--config', config)).toMatchObject({
    total: 5,
    correct: 2,
    accuracy: 0.4,
    candidateRecall: 0.8,
    blame: { 'wrong-pick': 1, rejected: 1, 'not-detected': 1 },
  })
  server.calls.length = 0
  await json('run', '--from', 'a', '--name', 'b', '--set', 'selector.model=contrary')
  expect(server.calls.map(({ stage }) => stage)).toEqual(Array(5).fill('select'))
  expect(await json('compare', 'a', 'b')).toMatchObject({
    shared: 5,
    bothCorrect: 0,
    onlyA: 2,
    onlyB: 1,
    neither: 2,
    difference: expect.closeTo(0.2),
  })

  const [row] = (await cli(workspace, 'export', 'a', '--format', 'jsonl')).stdout.split('\n')
  expect(JSON.parse(row)).toMatchObject({
    id: '0/0',
    image: 'cups-0.png',
    expression: 'left cup',
    bbox_xyxy: LEFT_CUP,
    iou: 1,
    correct: true,
    blame: null,
    tags: [],
  })
  expect(await json('ground', join(workspace, 'cups', 'cups-1.png'), 'left cup', '--config', config)).toMatchObject({
    bbox_xyxy: LEFT_CUP,
  })
})

const cupsEngine = sharedCupsEngine()

test.each([
  ['rnu', /unknown command/],
  ['run --dataset cup --name a', /no dataset "cup".*cups/],
  ['run --dataset cups --name a --split testA', /no split "testA".*val, test/],
  ['run --dataset cups --name a --shard 0/2', /I from 1 to N/],
  [
    'run --dataset cups --name a --set reasoner.baseUrl=http://127.0.0.1:9/v1 --set reasoner.model=m --set reasoner.apiKeyEnv=NO_SUCH_KEY',
    /NO_SUCH_KEY/,
  ],
  ['resume nothing', /no run "nothing"/],
])('%s is wrong input, and leaves no run', async (line, message) => {
  const { context, api } = await cupsEngine()
  const { status, stderr, stdout } = await cli(context.workspace, ...line.split(' '))
  expect([status, stdout, await api.runs.list()]).toEqual([2, '', []])
  expect(stderr).toMatch(message)
})
