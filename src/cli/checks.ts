import { statfsSync } from 'node:fs'
import type { Server } from '../contract/servers.ts'
import type { Settings } from '../core/config/settings.ts'
import { formatBytes, plural } from '../core/format.ts'
import type { EngineContext } from '../engine/api/context.ts'
import { installedPath } from '../engine/installation.ts'
import { listServers } from '../engine/models/servers/saved-servers.ts'
import { testServer } from '../engine/models/servers/test-server.ts'
import { listModels } from '../engine/runs/embedded-models.ts'
import { checkIntegrity, touch } from '../engine/store/health.ts'
import { storageOf } from '../engine/store/snapshots.ts'
import { write } from '../engine/store/write.ts'
import { explained } from './advice.ts'

export interface Check {
  name: string
  /** `skipped` is no fault: weights download on first use, and servers are contacted only when asked. */
  status: 'ok' | 'warning' | 'skipped' | 'failed'
  detail: string
}

type Finding = string | Omit<Check, 'name'>

export interface CheckOptions {
  device: Settings['device']
  servers?: boolean | undefined
}

const LOW_SPACE_BYTES = 2e9

/** Tries each part of the installation for real. `provider` is null when the device cannot run. */
export async function checkInstallation(
  context: EngineContext,
  { device, servers }: CheckOptions,
): Promise<{ provider: string | null; checks: Check[] }> {
  const checks: Check[] = []
  let provider: string | null = null
  async function check(name: string, look: () => Finding | Promise<Finding>): Promise<void> {
    try {
      const finding = await look()
      checks.push({ name, ...(typeof finding === 'string' ? { status: 'ok', detail: finding } : finding) })
    } catch (error) {
      checks.push({ name, status: 'failed', detail: explained(error) })
    }
  }

  // The launcher has refused a Node that is too old.
  await check('Node', () => `${process.versions.node} on ${process.platform} ${process.arch}`)
  await check('Workspace', () => checkWorkspace(context))
  await check('SQLite', () => `${checkIntegrity(context.db)}, and the database is sound`)
  await check('Image worker', async () => {
    await context.images.render(installedPath('resources', 'demo', 'coffee.jpg'), { kind: 'whole' }, 64)
    return 'it decoded and resized a photograph'
  })
  await check('Vision worker', async () => {
    const report = await context.vision.provider(device)
    provider = report.provider
    const passedOver = report.passedOver.map((other) => `; not ${other.provider}: ${other.reason}`)
    return `device ${device} runs on ${provider}, proved by an inference${passedOver.join('')}`
  })
  for (const { id, ready } of listModels(context)) {
    await check(`Weights ${id}`, async () => {
      if (!ready) return { status: 'skipped', detail: 'not downloaded; fetched on first use' }
      await context.weights.ensure(id)
      return `match the catalogue's hash, in ${context.weights.folderOf(id)}`
    })
  }
  for (const server of listServers(context))
    await check(`Server ${server.name}`, () => checkServer(context, server, servers))
  return { provider, checks }
}

async function checkWorkspace({ db, workspace }: EngineContext): Promise<Finding> {
  await write(db, () => touch(db))
  const { bavail, bsize } = statfsSync(workspace)
  const free = bavail * bsize
  const { databaseBytes, recoveryBytes, snapshots } = storageOf(workspace)
  const used = `the database takes ${formatBytes(databaseBytes)}, and ${plural(snapshots.length, 'snapshot')} with the journal ${formatBytes(recoveryBytes)}`
  return {
    status: free < LOW_SPACE_BYTES ? 'warning' : 'ok',
    detail: `${workspace}, writable, ${(free / 1e9).toFixed(1)} GB free; ${used}`,
  }
}

async function checkServer(context: EngineContext, server: Server, contact: boolean | undefined): Promise<Finding> {
  if (!contact) {
    return server.keyFailure
      ? { status: 'warning', detail: explained(server.keyFailure) }
      : { status: 'skipped', detail: `${server.baseUrl}, not contacted; add --servers to test it` }
  }
  const steps = await testServer(context, server, { model: server.testedModel ?? undefined })
  return { status: steps.every(({ ok }) => ok) ? 'ok' : 'failed', detail: steps.map(({ detail }) => detail).join(' ') }
}
