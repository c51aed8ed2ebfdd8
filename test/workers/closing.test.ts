import { expect, test } from 'vitest'
import { openWorkspace } from '../../src/engine/api/open-workspace.ts'
import { installedPath } from '../../src/engine/installation.ts'
import { inspectImage } from '../../src/engine/runs/models-for.ts'
import { scratchFolder } from '../support/scratch.ts'

test('what is under way when a workspace closes starts no worker or job, which would keep the program alive', async () => {
  const context = openWorkspace({ workspace: scratchFolder() })
  // It tries again when its worker dies.
  const inspecting = inspectImage(context, installedPath('resources', 'demo', 'coffee.jpg'))
  await context.close()
  await expect(inspecting).rejects.toThrow('Groundscope is closing.')
  expect(() => context.jobs.start({ kind: 'run', title: 'late' }, async () => {})).toThrow('Groundscope is closing.')
})
