import { readFile } from 'node:fs/promises'
import { implement, type Router } from '@orpc/server'
import { exportsContract } from '../../contract/exports.ts'
import { InputError } from '../../core/errors.ts'
import type { EngineContext } from '../context.ts'
import { withExport } from '../exports/with-export.ts'

/** A download is whole in memory, here and in the page. */
const MAX_DOWNLOAD_BYTES = 500_000_000

export function exportsRouter({ workspace }: EngineContext): Router<typeof exportsContract, object> {
  const os = implement(exportsContract)
  return {
    file: os.file.handler(({ input, signal }) =>
      withExport({ ...input, workspace, forFile: true, signal }, async ({ path, fileName, bytes }) => {
        if (bytes > MAX_DOWNLOAD_BYTES) {
          throw new InputError('This export is over 500 MB. Narrow the filter, or use the command groundscope export.')
        }
        return new File([await readFile(path)], fileName, { type: 'application/octet-stream' })
      }),
    ),
  }
}
