// Installs Groundscope outside the checkout, from "npm pack" and from a git URL, and tries "demo" and "serve" in each.
// The git URL gives the last commit. Both share a workspace, so the second demo's model calls come from the cache.
import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { pathToFileURL } from 'node:url'

const checkout = join(import.meta.dirname, '..')
const scratch = mkdtempSync(join(tmpdir(), 'groundscope-package-'))
const workspace = ['--workspace', join(scratch, 'workspace'), '--json']
const env = { ...process.env, ONNXRUNTIME_NODE_INSTALL: 'skip' }
const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] })

async function checkServe(cwd, groundscope) {
  const server = spawn(groundscope, ['serve', ...workspace], { cwd, stdio: ['ignore', 'pipe', 'inherit'] })
  try {
    const [line] = await once(createInterface(server.stdout), 'line', { signal: AbortSignal.timeout(120_000) })
    const url = new URL(JSON.parse(line).url)
    const get = async (path) => {
      const response = await fetch(new URL(path, url), {
        headers: { authorization: `Bearer ${url.searchParams.get('token')}` },
      })
      assert.equal(response.status, 200, path)
      return response.text()
    }
    await get(/src="([^"]+\.js)"/.exec(await get('/'))[1])
    await get('/images/1?size=64')
  } finally {
    server.kill()
  }
}

async function check(name, source) {
  const cwd = join(scratch, name)
  mkdirSync(cwd)
  writeFileSync(join(cwd, 'package.json'), '{}')
  run(cwd, 'npm', 'install', source)
  const groundscope = join(cwd, 'node_modules', '.bin', 'groundscope')
  const { runs } = JSON.parse(run(cwd, groundscope, 'demo', ...workspace))
  assert.deepEqual(
    runs.map(({ method, status, errors }) => [method, status, errors]),
    [
      ['evidence', 'done', 0],
      ['paper', 'done', 0],
    ],
  )
  const fresh = JSON.parse(
    run(cwd, groundscope, 'ground', join(checkout, 'resources', 'demo', 'coffee.jpg'), `${name} cup`, ...workspace),
  )
  assert.equal(fresh.trace.calls[0].cached, false)
  await checkServe(cwd, groundscope)
  console.log(`From ${name}: demo, ground and serve work.`)
}

run(checkout, 'npm', 'pack', '--pack-destination', scratch)
await check(
  'tarball',
  join(
    scratch,
    readdirSync(scratch).find((file) => file.endsWith('.tgz')),
  ),
)
await check('git', `git+${pathToFileURL(checkout)}#${run(checkout, 'git', 'rev-parse', 'HEAD').trim()}`)
rmSync(scratch, { recursive: true })
