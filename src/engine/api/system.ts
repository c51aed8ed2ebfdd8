import { hash } from 'node:crypto'
import { implement, type Router } from '@orpc/server'
import manifest from '../../../package.json' with { type: 'json' }
import { DEFAULT_REVIEWER } from '../../contract/review.ts'
import { systemContract } from '../../contract/system.ts'
import { completePath } from '../datasets/typed-path.ts'
import { findReviewer } from '../store/reviewers.ts'
import type { EngineContext } from './context.ts'
import { DemoDriver } from './demo-driver.ts'

export function systemRouter(context: EngineContext): Router<typeof systemContract, object> {
  const { db, workspace, keys, vision } = context
  const workspaceKey = hash('sha256', findReviewer(db, DEFAULT_REVIEWER).key + workspace).slice(0, 16)
  const demo = new DemoDriver(context)
  const os = implement(systemContract)
  return {
    info: os.info.handler(() => ({
      version: manifest.version,
      workspace,
      workspaceKey,
      hasKeychain: keys.hasKeychain,
    })),
    completePath: os.completePath.handler(({ input }) => completePath(input.prefix, input.kind)),
    device: os.device.handler(({ input }) => vision.provider(input.device)),
    startDemo: os.startDemo.handler(() => demo.start()),
    demo: os.demo.handler(() => demo.current),
  }
}
