import { dialog } from 'electron'
import { failureOf } from '../core/errors.ts'
import type { EngineContext } from '../engine/api/context.ts'
import { openWorkspace } from '../engine/api/open-workspace.ts'
import { recoveredInWords, recoverWorkspace } from '../engine/store/recover.ts'
import { confirmNow } from './dialogs.ts'
import { systemSecrets } from './keychain.ts'

export async function recoverAndTell(workspace: string): Promise<void> {
  const detail = recoveredInWords(await recoverWorkspace(workspace))
  dialog.showMessageBoxSync({ type: 'info', message: 'The workspace is recovered', detail })
}

/** Where a workspace cannot be opened as it is, it offers what would help. */
export async function openOrAsk(workspace: string, takeOver = false): Promise<EngineContext> {
  try {
    return openWorkspace({ workspace, takeOver, secrets: systemSecrets() })
  } catch (error) {
    const { message, problem } = failureOf(error)
    if (problem.code === 'workspace-claimed' && !takeOver) {
      const detail = `${message} Take it over only if Groundscope no longer runs there, as after a crash.`
      if (confirmNow({ message: `This workspace is open on ${problem.host}`, detail, yes: 'Take over', no: 'Cancel' }))
        return openOrAsk(workspace, true)
    }
    if (problem.code !== 'workspace-damaged') throw error
    const detail = `${message}\n\nGroundscope can rebuild it from the newest snapshot and your work since. The damaged file is kept.`
    if (!confirmNow({ message: 'This workspace is damaged', detail, yes: 'Recover', no: 'Cancel' })) throw error
    await recoverAndTell(workspace)
    return openOrAsk(workspace)
  }
}
