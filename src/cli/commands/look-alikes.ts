import { Command, Option } from 'commander'
import { LOOK_ATS, type LookAt } from '../../contract/looks.ts'
import { InputError } from '../../core/errors.ts'
import { formatCount, plural } from '../../core/format.ts'
import { embedDescription, startEmbedding } from '../../engine/api/looks.ts'
import { filteredSampleIds } from '../../engine/browse/sample-index.ts'
import { readCards } from '../../engine/store/cards.ts'
import { findDataset } from '../../engine/store/datasets.ts'
import { looksStatusOf } from '../../engine/store/embeddings.ts'
import { sampleIdOf } from '../../engine/store/samples.ts'
import { action, warn } from '../action.ts'
import { followJob } from '../follow-job.ts'
import { wholeNumber } from '../options.ts'

interface Options {
  like?: string
  looks?: string
  lookAt: LookAt
  limit: number
}

export function lookAlikesCommand(): Command {
  return new Command('look-alikes')
    .description("embed a dataset's images and targets, and list the samples that look like one, or like a description")
    .argument('<dataset>')
    .addOption(new Option('--like <id>', "a sample's id").conflicts('looks'))
    .option('--looks <description>', 'such as "seen from behind"')
    .addOption(
      new Option('--look-at <part>', "the target's crop or the whole image").choices(LOOK_ATS).default('target'),
    )
    .option('--limit <n>', 'how many to list', wholeNumber(1), 20)
    .action(
      action<Options>(async ({ context, args, options: { looks, lookAt, limit, ...options } }) => {
        const { db } = context
        const { id: dataset, name } = findDataset(db, args[0] as string)
        const like = options.like === undefined ? undefined : sampleIdOf(db, dataset, options.like)
        if (options.like !== undefined && !like)
          throw new InputError(`"${name}" has no sample with the id ${options.like}.`)
        if (looksStatusOf(db, dataset).images === 0)
          throw new InputError(`No image of "${name}" was found. Link their folder first.`)
        const { warnings } = await followJob(startEmbedding(context, dataset))
        for (const warning of warnings) warn(warning)
        const status = looksStatusOf(db, dataset)
        if (!like && !looks)
          return {
            json: status,
            text: `${name}: ${formatCount(status.embedded)} of ${plural(status.images, 'image')} embedded.`,
          }
        await embedDescription(context, looks)
        const ids = filteredSampleIds(db, { dataset, like, looks, lookAt }).slice(0, limit)
        const samples = readCards(db, ids, {}).map(({ sourceId, expression }) => ({ id: sourceId, expression }))
        return {
          json: { ...status, samples },
          text: samples.map(({ id, expression }) => `${id}\t${expression}`).join('\n'),
        }
      }),
    )
}
