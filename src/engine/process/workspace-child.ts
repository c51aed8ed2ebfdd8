import { type Database, openDatabase } from '../store/database.ts'
import { Child } from './child.ts'
import { type Operations, serveParent } from './serve-parent.ts'

interface Job {
  workspace: string
  operation: string
  input: unknown
}

export type WorkspaceChild<Served extends Operations> = {
  call<Name extends keyof Served & string>(
    operation: Name,
    input: Parameters<Served[Name]>[0],
  ): Promise<ReturnType<Served[Name]>>
  stop(): void
}

/** A child that keeps a workspace's database open between calls. */
export function workspaceChild<Served extends Operations>(name: string, workspace: string): WorkspaceChild<Served> {
  const child = new Child<{ work(job: Job): never }>(name)
  return {
    call: (operation, input) => child.call('work', { workspace, operation, input }),
    stop: () => child.stop(),
  }
}

/** The other end of `workspaceChild`. */
export function serveWorkspace(operationsOn: (db: Database) => Operations): void {
  let operations: Operations | undefined
  serveParent({
    work({ workspace, operation, input }: Job, report): unknown {
      operations ??= operationsOn(openDatabase(workspace))
      return operations[operation]?.(input as never, report)
    },
  })
}
