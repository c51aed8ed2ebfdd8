import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { createRouterClient } from '@orpc/server'
import { openWorkspace } from '../src/engine/api/open-workspace.ts'
import { createRouter } from '../src/engine/api/router.ts'
import { writeRelease } from './support/release.ts'

// Imports a release of the real size through the API, while asking the engine for its datasets as a screen would.
// An argument gives another number of refs.

const refs = Number(process.argv[2] ?? 50_000)
const folder = mkdtempSync(join(tmpdir(), 'groundscope-bench-'))
const release = join(folder, 'refcoco')
const { samples } = writeRelease(release, refs)
const context = openWorkspace({ workspace: join(folder, 'workspace') })
const api = createRouterClient(createRouter(context))
process.env.USAGE_FILE = join(folder, 'usage.json')
process.env.NODE_OPTIONS = `--import ${new URL('support/record-usage.ts', import.meta.url)}`

async function measure(label) {
  const started = performance.now()
  const { jobId } = await api.datasets.import({ name: 'refcoco', paths: [release] })
  const answers = []
  let savingSince
  let job
  do {
    await setTimeout(50)
    const asked = performance.now()
    await api.datasets.list()
    job = (await api.jobs.list()).find(({ id }) => id === jobId)
    answers.push(performance.now() - asked)
    if (job.progress?.step === 'Saving samples') savingSince ??= asked
  } while (!job.result && !job.error)
  if (job.result?.samples !== samples)
    throw new Error(job.error ?? `Imported ${job.result.samples} of ${samples} samples.`)

  const ended = performance.now()
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(process.env.USAGE_FILE, 'utf8'))
  const seconds = (milliseconds) => `${(milliseconds / 1000).toFixed(1)} s`
  answers.sort((a, b) => a - b)
  console.log(
    `${label}: ${seconds(ended - started)} wall (${seconds(ended - savingSince)} of it saving), ${seconds((userCPUTime + systemCPUTime) / 1000)} CPU, ` +
      `${Math.round((maxRSS * 1024) / 1e6)} MB peak. Meanwhile the engine answered in ` +
      `${answers[Math.floor(answers.length * 0.95)].toFixed(0)} ms at the 95th percentile, ${answers.at(-1).toFixed(0)} ms at worst.`,
  )
}

try {
  const megabytes = (name) => `${name} ${Math.round(statSync(join(release, name)).size / 1e6)} MB`
  console.log(
    `${refs} refs, ${samples} expressions, ${megabytes('instances.json')}, ${megabytes('refs(unc).p')}. Aim for 50,000: 20 s and 1,000 MB.`,
  )
  await measure('First import')
  await measure('Repeated import')
} finally {
  await context.close()
  rmSync(folder, { recursive: true, force: true })
}
