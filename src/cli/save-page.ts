import { resolve } from 'node:path'
import type { Command } from 'commander'
import { PAGE_SAMPLES, type PageRequest } from '../contract/exports.ts'
import { InputError } from '../core/errors.ts'
import { formatBytes, plural } from '../core/format.ts'
import type { EngineContext } from '../engine/api/context.ts'
import { startPage } from '../engine/api/work.ts'
import { replaceFile } from '../engine/exports/replace-file.ts'
import { type Output, warn } from './action.ts'
import { followJob } from './follow-job.ts'
import { wholeNumber } from './options.ts'

export interface PageOptions {
  out?: string
  /** False with --no-images. */
  images: boolean
  limit?: number
  seed?: number
}

export function withPageOptions(command: Command): Command {
  return command
    .option('--no-images', 'for a page: leave the images out')
    .option('--limit <n>', `for a page: the most samples in its gallery (default: ${PAGE_SAMPLES})`, wholeNumber(0))
    .option('--seed <n>', 'for a page: the seed of its draw (default: 0)', wholeNumber(0))
}

export function refusePageOptions({ images, limit, seed }: PageOptions): void {
  if (!images || limit !== undefined || seed !== undefined)
    throw new InputError('--no-images, --limit and --seed go with a page. Add --out page.html.')
}

/** For a command whose only file is a page. */
export function wantsPage(options: PageOptions): boolean {
  if (options.out === undefined) refusePageOptions(options)
  else if (!/\.html$/i.test(options.out))
    throw new InputError('--out writes a page, whose name ends in .html. For a table, use --format and redirect it.')
  return options.out !== undefined
}

/** Without `out`, the page goes to stdout. */
export async function savePage(
  context: EngineContext,
  subject: PageRequest['subject'],
  { out, images, limit, seed }: PageOptions,
): Promise<Output | undefined> {
  const { html, samples, warnings } = await followJob(startPage(context, { subject, withImages: images, limit, seed }))
  warnings.forEach(warn)
  if (!out) return void process.stdout.write(html)
  const content = Buffer.from(html)
  await replaceFile(context.db, out, [content])
  return {
    json: { out: resolve(out), format: 'html', samples, bytes: content.length, warnings },
    text: `Wrote ${out} (${formatBytes(content.length)}), with ${plural(samples, 'sample')} in its gallery.`,
  }
}
