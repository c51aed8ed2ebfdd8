import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ground } from '../../src/core/methods/ground.ts'
import { configFrom } from '../../src/core/runs/layers.ts'
import { openWorkspace } from '../../src/engine/api/open-workspace.ts'
import { stopAtOnce } from '../../src/engine/models/servers/server-queue.ts'
import { inspectImage, modelsFor, prepareModels } from '../../src/engine/runs/models-for.ts'
import { openSession } from '../../src/engine/runs/session.ts'

/**
 * Gives `work` a function from a sample and a config to the confidence, in a workspace that is then deleted. With a box,
 * that is the second opinion on an agent that answers with it.
 */
export async function withConfidence(work) {
  const workspace = mkdtempSync(join(tmpdir(), 'groundscope-'))
  const services = openWorkspace({ workspace })
  await services.jobs.start({ kind: 'ground', title: 'Confidence' }, (job) =>
    work(async ({ path, expression }, patch, box) => {
      const { config } = configFrom({
        base: { ...patch, ...(box && { agent: { url: 'http://recorded.invalid' } }), device: 'cpu' },
      })
      await prepareModels(services, config, job)
      const session = openSession(services, config, stopAtOnce(job.signal, job.waits))
      const agent = async () => ({ boxes: [box], text: '' })
      const models = { ...modelsFor(session, () => inspectImage(services, path)), agent }
      const { confidence, error } = await ground({ query: expression, config, models })
      if (error) throw new Error(error.message)
      return confidence
    }),
  ).ended
  await services.close()
  rmSync(workspace, { recursive: true })
}
