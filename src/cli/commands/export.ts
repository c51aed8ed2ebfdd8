import { createReadStream } from 'node:fs'
import { extname, resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { pipeline } from 'node:stream/promises'
import { Command, Option } from 'commander'
import { EXPORT_ENDINGS } from '../../contract/data-formats.ts'
import { InputError } from '../../core/errors.ts'
import { plural } from '../../core/format.ts'
import { startExport } from '../../engine/api/work.ts'
import { chooseExport, type ExportChoice } from '../../engine/exports/choose.ts'
import { replaceFile } from '../../engine/exports/replace-file.ts'
import { action, warn } from '../action.ts'
import { followJob } from '../follow-job.ts'
import { type PageOptions, refusePageOptions, savePage, withPageOptions } from '../save-page.ts'
import { labelsOption } from '../scoring-options.ts'

const ENDINGS = { ...EXPORT_ENDINGS, html: '.html' }
type Format = keyof typeof ENDINGS
const FORMATS = Object.keys(ENDINGS) as Format[]

interface Options extends Omit<ExportChoice, 'run'>, PageOptions {
  format?: Format
  traces?: boolean
  withImages?: boolean
  localPaths?: boolean
}

export function exportCommand(): Command {
  const command = new Command('export')
    .description('write a run, a dataset or a filtered view of one to stdout or a file')
    .argument('[run]', "the run's name; or give --dataset")
    .addOption(new Option('--format <format>', 'default: by the ending of --out, else jsonl').choices(FORMATS))
    .option('--out <file>', 'write here, not to stdout; a name that ends in .html makes a page to send')
    .option('--dataset <name>', 'export a dataset, with no run')
    .option('--split <split>', 'only this split')
    .option('--view <name>', 'only the samples of a saved view')
    .option('--review-set <name>', 'only the samples of a review set; it names the run too')
    .option('--filter <filter>', 'as in the address of the grid, such as "verdict=wrong&blame=wrong-pick"')
    .option('--sample <id>', 'only this sample; png needs it')
    .option('--traces', 'with jsonl: add each trace')
    .option('--with-images', 'with bundle: add the image files')
    .option('--local-paths', 'keep absolute paths, as in the names of images')
    .addOption(labelsOption())
  return withPageOptions(command).action(
    action<Options>(async ({ context, args: [run], options }) => {
      const { out, traces, withImages, localPaths } = options
      const format = options.format ?? formatOf(out)
      checkOptions(format, options)
      const chosen = chooseExport(context.db, { ...options, run })
      if (format === 'html') {
        if (!chosen.filter.run) throw new InputError('A page shows a run. Name one.')
        const filter = { ...chosen.filter, ...(options.sample !== undefined && { ids: [options.sample] }) }
        return savePage(context, { runIds: [chosen.filter.run], filter }, options)
      }
      const request = {
        ...chosen,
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

function formatOf(out = ''): Format {
  const name = out.toLowerCase()
  const format = extname(name) ? FORMATS.findLast((format) => name.endsWith(ENDINGS[format])) : 'jsonl'
  if (format) return format
  throw new InputError(
    `The ending ${extname(out)} names no format. Use one of ${Object.values(ENDINGS).join(', ')}, or give --format.`,
  )
}

function checkOptions(format: Format, options: Options & { json?: boolean }): void {
  const { out, json, traces, withImages, localPaths } = options
  const isBinary = format === 'png' || format === 'bundle'
  if (format !== 'html') refusePageOptions(options)
  else if (localPaths) throw new InputError('A page never holds paths. Leave out --local-paths.')
  if (!out && json && (isBinary || format === 'csv' || format === 'html'))
    throw new InputError(`With --json, ${format} needs --out.`)
  if (!out && isBinary && process.stdout.isTTY)
    throw new InputError(`${format} is not text. Give --out, or redirect it.`)
  if (traces && format !== 'jsonl' && format !== 'bundle') throw new InputError('--traces goes with --format jsonl.')
  if (withImages && format !== 'bundle' && format !== 'html')
    throw new InputError('--with-images goes with --format bundle.')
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
