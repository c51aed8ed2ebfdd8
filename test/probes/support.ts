import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { importDataset } from '../../src/engine/datasets/import-dataset.ts'
import { startAgent } from '../support/agent-server.ts'
import { scratchEngine } from '../support/engine.ts'
import { finishRun } from '../support/seed.ts'
import { MODELS, served, writeBlocks } from './blocks.ts'

/** A workspace with the dataset "blocks". */
export async function blocksEngine(images) {
  const { context, api } = scratchEngine()
  const folder = join(context.workspace, 'blocks')
  const rows = await writeBlocks(folder, images)
  const { datasetId } = await importDataset(context.db, { paths: [folder], name: 'blocks' }, () => {})
  const ended = ({ jobId }, runId) => context.jobs.find('probe', runId).ended.then(() => jobId)
  return {
    context,
    api,
    rows,
    folder,
    datasetId,
    /** A finished run of a scripted agent. */
    async runOf(name, model = MODELS[name]) {
      const server = await startAgent(served(model))
      onTestFinished(server.close)
      const patches = [{ agent: { ...server.agent, keepBox: true } }]
      return { server, runId: await finishRun(context, { name, dataset: 'blocks', patches }) }
    },
    async probe(runId, request = {}) {
      await ended(await api.probes.start({ run: runId, ...request }), runId)
      return api.probes.report({ runId })
    },
  }
}

export const byName = ({ probes }) => Object.fromEntries(probes.map((probe) => [probe.name, probe]))
