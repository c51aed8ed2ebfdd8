import { Command } from 'commander'
import type { EmbeddedModel } from '../../contract/models.ts'
import { retired } from '../../core/config/retired.ts'
import { InputError } from '../../core/errors.ts'
import { PROOF_TEXT } from '../../core/model-facts.ts'
import { configFrom } from '../../core/runs/layers.ts'
import type { EngineContext } from '../../engine/api/context.ts'
import { downloadWeights } from '../../engine/api/work.ts'
import { catalogue, entryOf } from '../../engine/models/weights/catalogue.ts'
import { listModels, modelsFolder } from '../../engine/runs/embedded-models.ts'
import { action, type Output } from '../action.ts'
import { followJob } from '../follow-job.ts'

function describe(model: EmbeddedModel): string {
  const { id, title, role, bytes, bytesPresent, ready } = model
  const partly = bytesPresent > 0 ? `${Math.floor((100 * bytesPresent) / bytes)}% downloaded` : 'not downloaded'
  return [
    `${id}: ${title}, ${role}, ${Math.round(bytes / 1e6)} MB, ${ready ? 'downloaded' : partly}`,
    `  From ${model.source}, under ${model.licence}`,
    `  Training data: ${model.trainingData}`,
    `  Has seen COCO: ${model.seenCoco}. RefCOCO: ${model.seenRefcoco}`,
    `  ${PROOF_TEXT[model.proof]}`,
  ].join('\n')
}

function report(context: EngineContext, models: EmbeddedModel[]): Output {
  const folder = modelsFolder(context).path
  return { json: { folder, models }, text: [...models.map(describe), `Folder: ${folder}`].join('\n\n') }
}

function idsToDownload(named: string[], all: boolean | undefined): string[] {
  if (all && named.length > 0) throw new InputError('Name models or give --all, not both.')
  const gone = named.find((id) => id === 'siglip-base-patch16-224')
  if (gone) throw retired(`The model ${gone} is gone, since no method uses it.`)
  if (all) return catalogue.map(({ id }) => id)
  return named.length > 0 ? named.map((id) => entryOf(id).id) : configFrom().record.embedded.map(({ id }) => id)
}

export function modelsCommand(): Command {
  const list = new Command('list')
    .description('the catalogue, and what is downloaded')
    .action(action(({ context }) => report(context, listModels(context))))
  const download = new Command('download')
    .description('fetch weights and check their hashes; a stopped download resumes')
    .argument('[model...]', 'catalogue ids (default: those that the default config runs)')
    .option('--all', 'every model in the catalogue')
    .action(
      action<{ all?: boolean }>(async ({ context, args, options }) => {
        const ids = idsToDownload(args, options.all)
        for (const id of ids) await followJob(downloadWeights(context, id))
        return report(
          context,
          listModels(context).filter(({ id }) => ids.includes(id)),
        )
      }),
    )
  return new Command('models').description('list or download the embedded models').addCommand(list).addCommand(download)
}
