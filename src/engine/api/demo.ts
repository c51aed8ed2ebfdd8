import { cp } from 'node:fs/promises'
import { join } from 'node:path'
import { DEMO_CONFIGS, DEMO_DATASET } from '../../core/runs/demo.ts'
import { installedPath } from '../installation.ts'
import { createRun } from '../runs/create-run.ts'
import { freeRunName } from '../store/runs.ts'
import type { EngineContext } from './context.ts'
import { startWork } from './work.ts'

/** Imports the bundled photographs and creates a run of each method on them. The caller drives the runs, in order. */
export async function createDemo(context: EngineContext): Promise<{ datasetId: number; runIds: number[] }> {
  const { db, workspace } = context
  // A workspace outlives an installation, and an AppImage moves at every start.
  await cp(installedPath('resources', 'demo'), join(workspace, 'demo'), { recursive: true })
  const paths = [join(workspace, 'demo', 'samples.jsonl')]
  const request = { paths, name: DEMO_DATASET }
  const { datasetId } = await startWork(context, { kind: 'chore', title: 'Import the demo' }, 'importDataset', request)
    .ended
  const runIds: number[] = []
  for (const config of DEMO_CONFIGS) {
    const name = freeRunName(db, `demo-${config.method}`)
    runIds.push(await createRun(context, { dataset: datasetId, name, patches: [config] }))
  }
  return { datasetId, runIds }
}
