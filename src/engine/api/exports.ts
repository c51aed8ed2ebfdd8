import { readFile } from 'node:fs/promises'
import { implement, type Router } from '@orpc/server'
import { type CountedExport, exportsContract } from '../../contract/exports.ts'
import { InputError } from '../../core/errors.ts'
import type { WrittenExport } from '../exports/write-export.ts'
import type { EngineContext } from './context.ts'
import { masksOfEdits } from './masks.ts'
import { startExport, startPage } from './work.ts'

/** A download is whole in memory, here and in the page. */
const MAX_DOWNLOAD_BYTES = 500_000_000

async function asFile({ path, fileName, bytes }: WrittenExport & { path: string }): Promise<File> {
  if (bytes > MAX_DOWNLOAD_BYTES) throw new InputError('This export is over 500 MB.', { code: 'export-too-large' })
  return new File([await readFile(path)], fileName, { type: 'application/octet-stream' })
}

async function counted(written: WrittenExport & { path: string }): Promise<CountedExport> {
  const { samples, leftOut, warnings } = written
  if (samples === leftOut) {
    const reason = samples === 0 ? 'there is no sample here' : 'every sample here is excluded or not yet run'
    throw new InputError(`Nothing was exported: ${reason}.`)
  }
  return { file: await asFile(written), samples: samples - leftOut, leftOut, warnings }
}

export function exportsRouter(context: EngineContext): Router<typeof exportsContract, object> {
  const os = implement(exportsContract)
  return {
    page: os.page.handler(async ({ input, signal }) => {
      const { html, fileName, samples, warnings } = await startPage(context, input, signal).ended
      return { file: new File([html], fileName, { type: 'application/octet-stream' }), samples, leftOut: 0, warnings }
    }),
    counted: os.counted.handler(async ({ input, signal }) => {
      await masksOfEdits(context)
      return startExport(context, { ...input, forFile: true }, counted, signal).ended
    }),
    file: os.file.handler(
      ({ input, signal }) => startExport(context, { ...input, forFile: true }, asFile, signal).ended,
    ),
  }
}
