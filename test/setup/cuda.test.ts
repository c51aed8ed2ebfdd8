import { readdirSync, readFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { installedPath } from '../../src/engine/installation.ts'
import { cudaSource } from '../../src/engine/models/weights/cuda.ts'
import { startCli } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startNugetFeed } from './nuget-feed.ts'

test.skipIf(!cudaSource())(
  '"install cuda" puts the provider where the worker looks, after a bad download too',
  async () => {
    const [feed, models] = [await startNugetFeed(), scratchFolder()]
    onTestFinished(feed.close)
    const install = () =>
      startCli(models, ['install', 'cuda', '--json'], { ...feed.env, GROUNDSCOPE_MODELS: models }).ended
    const whole = feed.package
    feed.package = whole.subarray(0, 300)
    expect(await install()).toMatchObject({
      status: 1,
      json: { error: expect.stringContaining('could not be unpacked') },
    })

    feed.package = whole
    const { status, json } = await install()
    expect([status, readdirSync(json.folder).sort()]).toEqual([
      0,
      ['libonnxruntime.so.1', ...['cuda', 'shared', 'tensorrt'].map((name) => `libonnxruntime_providers_${name}.so`)],
    ])
    // The runtime has tried to load the stand-in, from that folder.
    expect(json.problem).toContain(`${json.folder}/libonnxruntime_providers_cuda.so does not load`)
  },
)

test("no npm runs onnxruntime-node's own download of the provider", () => {
  const read = (name) => JSON.parse(readFileSync(installedPath(name), 'utf8'))
  expect(read('package.json').allowScripts['onnxruntime-node']).toBe(false)
  // An npm that predates allowScripts goes by the lockfile.
  expect(read('package-lock.json').packages['node_modules/onnxruntime-node']).not.toHaveProperty('hasInstallScript')
})
