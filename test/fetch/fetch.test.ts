import { readFileSync } from 'node:fs'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { fetchRefCoco } from '../../src/engine/fetch/fetch-refcoco.ts'
import { planFetch } from '../../src/engine/fetch/sources.ts'
import { desk } from '../datasets/support.ts'
import { cli } from '../support/cli.ts'
import { hasSharedData, sharedData } from '../support/shared-data.ts'
import { startMirror } from './mirror.ts'

const FIRST_IMAGE = 'COCO_train2014_000000580957.jpg'

async function fetching(interfere) {
  const user = desk()
  const mirror = await startMirror(interfere)
  for (const [name, value] of Object.entries(mirror.env)) vi.stubEnv(name, value)
  onTestFinished(() => {
    mirror.stop()
    vi.unstubAllEnvs()
  })
  const request = { workspace: user.workspace, benchmark: 'refcoco', splits: ['val'], limit: 4 }
  return { ...user, ...mirror, fetch: (options, signal) => fetchRefCoco({ ...request, ...options }, undefined, signal) }
}

test('the plan gives size and licence without a request', () => {
  const plan = planFetch({ benchmark: 'refcoco', splits: ['TESTA'] })
  expect(plan).toMatchObject({ splits: ['refcoco_testA'], samples: 5657, maxImages: 750, estimatedBytes: 130_427_650 })
  expect(plan.licences.join()).toContain('Flickr')
  expect(planFetch({ benchmark: 'refcocog', splits: [], limit: 10 })).toMatchObject({ samples: 20, maxImages: 20 })
  expect(() => planFetch({ benchmark: 'refcocog', splits: ['testA'] })).toThrow('Choose from val, test')
})

describe.skipIf(!hasSharedData)('from a mirror on loopback', () => {
  test('the command shows size and licence, and imports', async () => {
    const { workspace } = await fetching()
    const { json, stderr } = await cli(workspace, 'fetch', 'refcoco', '--split', 'val', '--limit', '4', '--json')
    expect(stderr).toMatch(/4 samples .* MB\..*Flickr/s)
    expect(json).toMatchObject({ name: 'refcoco', samples: 4, missingImages: 0 })
  })

  test('downloads only what the samples need, and only once', async () => {
    const user = await fetching()
    const options = { benchmark: 'refcoco+', limit: 2 }
    expect(await user.fetch(options)).toMatchObject({
      name: 'refcoco+',
      samples: 2,
      images: 1,
      missingImages: 0,
      failedDownloads: 0,
    })
    expect(await user.fetch(options)).toMatchObject({ samples: 2, added: 0 })
    expect(user.requests.map(({ name }) => name)).toEqual(['refcoco+_val.json', FIRST_IMAGE])
    expect(user.samples('refcoco+')[0].id).toBe('refcoco+/val/0')
  })

  test('continues a dropped download where it stopped', async () => {
    const dropped = new Set()
    const user = await fetching((name, bytes, response) => {
      if (dropped.has(name)) return false
      dropped.add(name)
      response.writeHead(200, { 'content-length': bytes.length })
      response.write(bytes.subarray(0, 20_000), () => setTimeout(() => response.destroy(), 300))
      return true
    })
    expect(await user.fetch()).toMatchObject({ samples: 4, missingImages: 0 })
    expect(user.requests.filter(({ start }) => start > 0).map(({ name }) => name)).toEqual([
      'refcoco_val.json',
      FIRST_IMAGE,
    ])
    expect(
      readFileSync(user.samples('refcoco')[0].path).equals(readFileSync(sharedData('sample/images', FIRST_IMAGE))),
    ).toBe(true)
  })

  test('a picture that fails blocks nothing, and the next fetch gets it', async () => {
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
    await expect(user.fetch()).rejects.toThrow('is not the expected file')
    expect(user.samples('refcoco')).toEqual([])
  })

  test('a cancelled fetch imports nothing', async () => {
    const controller = new AbortController()
    const user = await fetching((name) => name === FIRST_IMAGE && controller.abort())
    await expect(user.fetch({}, controller.signal)).rejects.toThrow('aborted')
    expect(user.samples('refcoco')).toEqual([])
  })
})
