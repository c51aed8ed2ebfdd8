import { readFileSync } from 'node:fs'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { fetchRefCoco } from '../../src/engine/datasets/fetch/fetch-refcoco.ts'
import { planFetch } from '../../src/engine/datasets/fetch/sources.ts'
import { desk, quietly } from '../datasets/support.ts'
import { cli } from '../support/cli.ts'
import { scratchEngine } from '../support/engine.ts'
import { hasSharedData } from '../support/shared-data.ts'
import { FIRST_IMAGE, IMAGE, leaveAnnotations, startMirror } from './mirror.ts'

function dropFirstTry() {
  const dropped = new Set()
  return (name, bytes, response) => {
    if (dropped.has(name)) return false
    dropped.add(name)
    response.writeHead(200, { 'content-length': bytes.length })
    response.write(bytes.subarray(0, 20_000), () => setTimeout(() => response.destroy(), 300))
    return true
  }
}

async function fetching(interfere) {
  const user = desk()
  leaveAnnotations(user.workspace, 'refcoco_val')
  const mirror = await startMirror(interfere)
  for (const [name, value] of Object.entries(mirror.env)) vi.stubEnv(name, value)
  onTestFinished(() => {
    mirror.stop()
    vi.unstubAllEnvs()
  })
  const request = { benchmark: 'refcoco', splits: ['val'], limit: 4 }
  return { ...user, ...mirror, fetch: (options) => fetchRefCoco(user.db, { ...request, ...options }, quietly) }
}

test('the plan gives size and licence without a request', () => {
  const plan = planFetch({ benchmark: 'refcoco', splits: ['TESTA'] })
  expect(plan).toMatchObject({ splits: ['refcoco_testA'], samples: 5657, maxImages: 750, estimatedBytes: 130_427_650 })
  expect(plan.licences.join()).toContain('Flickr')
  expect(planFetch({ benchmark: 'refcocog', splits: [], limit: 10 })).toMatchObject({ samples: 20, maxImages: 20 })
  expect(() => planFetch({ benchmark: 'refcocog', splits: ['testA'] })).toThrow('Choose from val, test')
})

describe('from a mirror on loopback', () => {
  test('the command shows size and licence, and imports', async () => {
    const { workspace } = await fetching()
    const { json, stderr } = await cli(workspace, 'fetch', 'refcoco', '--split', 'val', '--limit', '4', '--json')
    expect(stderr).toMatch(/4 samples .* MB\..*Flickr/s)
    expect(json).toMatchObject({ name: 'refcoco', samples: 4, missingImages: 0 })
  })

  test('downloads only what the samples need, and only once', async () => {
    const user = await fetching()
    const options = { benchmark: 'refcoco+', limit: 2 }
    leaveAnnotations(user.workspace, 'refcoco+_val')
    expect(await user.fetch(options)).toMatchObject({
      name: 'refcoco+',
      samples: 2,
      images: 1,
      missingImages: 0,
      failedDownloads: 0,
    })
    expect(await user.fetch(options)).toMatchObject({ samples: 2, added: 0 })
    expect(user.requests.map(({ name }) => name)).toEqual([FIRST_IMAGE])
    expect(user.samples('refcoco+')[0].id).toBe('refcoco+/val/0')
  })

  test('continues a dropped download where it stopped', async () => {
    const user = await fetching(dropFirstTry())
    expect(await user.fetch()).toMatchObject({ samples: 4, missingImages: 0 })
    expect(user.requests.map(({ start }) => start)).toEqual([0, 20_000])
    expect(readFileSync(user.samples('refcoco')[0].path).equals(IMAGE)).toBe(true)
  })

  test.skipIf(!hasSharedData)('the real annotations pass their check, also after a dropped download', async () => {
    const user = await fetching(dropFirstTry())
    expect(await user.fetch({ benchmark: 'refcoco+' })).toMatchObject({ samples: 4, missingImages: 0 })
    expect(user.requests.filter(({ start }) => start > 0).map(({ name }) => name)).toEqual([
      'refcoco+_val.json',
      FIRST_IMAGE,
    ])
  })

  test('an image that fails blocks nothing, and the next fetch gets it', async () => {
    let isDown = true
    const user = await fetching((name, _, response) => isDown && name === FIRST_IMAGE && response.end('<html>Log in'))
    const first = await user.fetch()
    expect(first).toMatchObject({ samples: 4, missingImages: 1, failedDownloads: 1 })
    expect(first.warnings[0]).toContain('Fetch again')
    isDown = false
    expect(await user.fetch()).toMatchObject({ missingImages: 0, failedDownloads: 0 })
  })

  test('annotations with another hash are discarded', async () => {
    const user = await fetching((_, __, response) => response.end('[]'))
    await expect(user.fetch({ splits: ['testA'] })).rejects.toThrow('is not the expected file')
    expect(user.samples('refcoco')).toEqual([])
  })

  test('a fetch is a job, which tells its step, and imports nothing once cancelled', async () => {
    const user = await fetching(() => true)
    const { api } = scratchEngine(user.workspace)
    const { jobId } = await api.datasets.fetch({ name: 'refcoco', benchmark: 'refcoco', splits: ['val'], limit: 4 })
    await vi.waitUntil(() => user.requests.length > 0, { timeout: 30_000 })
    expect(await api.jobs.list()).toMatchObject([
      { id: jobId, kind: 'import', status: 'running', progress: { step: 'Downloading annotations' } },
    ])
    await api.jobs.cancel({ jobId })
    expect([await api.jobs.list(), user.samples('refcoco')]).toEqual([[], []])
  })
})
