import { createReadStream } from 'node:fs'
import { resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { pipeline } from 'node:stream/promises'
import { Command, Option } from 'commander'
import { EXPORT_ENDINGS, EXPORT_FORMATS, type ExportFormat } from '../../contract/data-formats.ts'
import { InputError } from '../../core/errors.ts'
import { plural } from '../../core/format.ts'
import { startExport } from '../../engine/api/work.ts'
import { chooseExport, type ExportChoice } from '../../engine/exports/choose.ts'
import { replaceFile } from '../../engine/exports/replace-file.ts'
import { action, warn } from '../action.ts'
import { followJob } from '../follow-job.ts'

interface Options extends Omit<ExportChoice, 'run'> {
  format?: ExportFormat
  out?: string
  traces?: boolean
  withImages?: boolean
  localPaths?: boolean
}

export function exportCommand(): Command {
  return new Command('export')
    .description('write a run, a dataset or a filtered view of one to stdout or a file')
    .argument('[run]', "the run's name; or give --dataset")
    .addOption(new Option('--format <format>', 'default: by the ending of --out, else jsonl').choices(EXPORT_FORMATS))
    .option('--out <file>', 'write here, not to stdout')
    .option('--dataset <name>', 'export a dataset, with no run')
    .option('--split <split>', 'only this split')
    .option('--view <name>', 'only the samples of a saved view')
    .option('--review-set <name>', 'only the samples of a review set; it names the run too')
    .option('--filter <filter>', 'as in the address of the grid, such as "verdict=wrong&blame=wrong-pick"')
    .option('--sample <id>', 'only this sample; png needs it')
    .option('--traces', 'with jsonl: add each trace')
    .option('--with-images', 'with bundle: add the image files')
    .option('--local-paths', 'keep absolute paths, as in the names of images')
    .action(
      action<Options>(async ({ context, args: [run], options }) => {
        const { out, traces, withImages, localPaths } = options
        const format = options.format ?? formatOf(out)
        checkOptions(format, options)
        const request = {
          ...chooseExport(context.db, { ...options, run }),
          format,
          traces,
          withImages,
          localPaths,
          forFile: !!out,
        }
        const { samples, leftOut, bytes, warnings } = await followJob(
          startExport(context, request, async (written) => {
            if (out) await replaceFile(context.db, out, createReadStream(written.path))
            else await printFile(written.path, options.json === true && format !== 'coco')
            return written
          }),
        )
        warnings.forEach(warn)
        if (!out) return undefined
        const json = { out: resolve(out), format, samples, leftOut, bytes, warnings }
        return { json, text: `Wrote ${out}, with ${plural(samples - leftOut, 'sample')}.` }
      }),
    )
}

function formatOf(out = ''): ExportFormat {
  const name = out.toLowerCase()
  return EXPORT_FORMATS.findLast((format) => name.endsWith(EXPORT_ENDINGS[format])) ?? 'jsonl'
}

function checkOptions(format: ExportFormat, { out, json, traces, withImages }: Options & { json?: boolean }): void {
  const isBinary = format === 'png' || format === 'bundle'
  if (!out && json && (isBinary || format === 'csv')) throw new InputError(`With --json, ${format} needs --out.`)
  if (!out && isBinary && process.stdout.isTTY)
    throw new InputError(`${format} is not text. Give --out, or redirect it.`)
  if (traces && format !== 'jsonl' && format !== 'bundle') throw new InputError('--traces goes with --format jsonl.')
  if (withImages && format !== 'bundle') throw new InputError('--with-images goes with --format bundle.')
}

/** `--json` promises one JSON value on stdout, so there the lines become a list. */
function printFile(path: string, asList: boolean): Promise<void> {
  return pipeline(asList ? listOfLines(path) : createReadStream(path), process.stdout, { end: false })
}

async function* listOfLines(path: string): AsyncGenerator<string> {
  let separator = '\n'
  yield '['
  for await (const line of createInterface({ input: createReadStream(path) })) {
    yield separator + line
    separator = ',\n'
  }
  yield '\n]\n'
}
