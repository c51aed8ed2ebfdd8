import { openAsBlob, statSync } from 'node:fs'
import { basename } from 'node:path'
import { MAX_DROPPED_BYTES } from '../contract/traces.ts'
import { InputError } from '../core/errors.ts'
import { IMAGE_FILE } from '../core/image-files.ts'
import type { EngineContext } from '../engine/api/context.ts'
import { keepDropped } from '../engine/datasets/image-files.ts'

/** The page that takes these files: an image is grounded, a shared run is imported, and the rest is a dataset. */
export async function addressFor(context: EngineContext, paths: string[]): Promise<string> {
  const missing = paths.find((path) => !statSync(path, { throwIfNoEntry: false }))
  if (missing !== undefined) throw new InputError(`There is no file at ${missing || 'the place that was dropped'}.`)
  const single = paths.find((path) => IMAGE_FILE.test(path) || /\.groundscope$/i.test(path))
  if (!single) return `/datasets?${new URLSearchParams(paths.map((path) => ['import', path] as [string, string]))}`
  if (paths.length > 1)
    throw new InputError('Open one image or shared run at a time. For many images, open their folder in Annotate.')
  if (!IMAGE_FILE.test(single)) return `/datasets?${new URLSearchParams({ shared: single })}`

  const file = new File([await openAsBlob(single)], basename(single))
  if (file.size > MAX_DROPPED_BYTES)
    throw new InputError(`${file.name} is over the limit of ${MAX_DROPPED_BYTES / 1e6} MB for an image.`)
  return `/ground?${new URLSearchParams({ image: String(await keepDropped(context, file)), name: file.name })}`
}
