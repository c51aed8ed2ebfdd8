import { Command, Option } from 'commander'
import { DEVICES } from '../../core/config/settings.ts'
import { action } from '../action.ts'
import { type CheckOptions, checkInstallation } from '../checks.ts'

export function doctorCommand(): Command {
  return new Command('doctor')
    .description('check Node, the workspace, SQLite, the workers, the device and the weights')
    .addOption(new Option('--device <device>', 'the device to try').choices(DEVICES).default('auto'))
    .option('--servers', 'also contact the saved servers: their model list, and a small call to the model last tested')
    .action(
      action<CheckOptions>(async ({ context, options }) => {
        const { provider, checks } = await checkInstallation(context, options)
        const ok = checks.every(({ status }) => status !== 'failed')
        const lines = checks.map(({ name, status, detail }) => `${status.padEnd(8)} ${name}: ${detail}`)
        return { json: { ok, provider, checks }, text: lines.join('\n'), failed: !ok }
      }),
    )
}
