import { resolve } from 'node:path'
import { Command } from 'commander'
import { defaultWorkspace } from '../../engine/api/open-workspace.ts'
import { recoveredInWords, recoverWorkspace } from '../../engine/store/recover.ts'
import { print } from '../action.ts'

export function recoverCommand(): Command {
  return new Command('recover')
    .description("rebuild a damaged or lost database from the newest snapshot and people's work since")
    .action(async function (this: Command) {
      const options = this.optsWithGlobals<{ workspace?: string; takeOver?: boolean; json?: boolean }>()
      const recovered = await recoverWorkspace(resolve(options.workspace ?? defaultWorkspace()), options.takeOver)
      print({ json: recovered, text: recoveredInWords(recovered) }, options.json)
    })
}
