import { Command } from 'commander'
import { messageOf } from '../../core/errors.ts'
import { downloadCuda } from '../../engine/api/work.ts'
import { action } from '../action.ts'
import { followJob } from '../follow-job.ts'

export function installCommand(): Command {
  const cuda = new Command('cuda')
    .description("fetch ONNX Runtime's provider for NVIDIA GPUs (Linux x64), and try it")
    .action(
      action(async ({ context }) => {
        const folder = await followJob(downloadCuda(context))
        // A cluster's login node has the network, and no GPU.
        const problem = await context.vision.provider('cuda').then(() => null, messageOf)
        return { json: { folder, problem }, text: `Installed in ${folder}.\n${problem ?? 'CUDA runs here.'}` }
      }),
    )
  return new Command('install').description('add an optional part').addCommand(cuda)
}
