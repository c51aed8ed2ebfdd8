import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { PredictionSource } from '../contract/datasets.ts'
import { formatPercent, plural } from '../core/format.ts'
import type { EngineContext } from '../engine/api/context.ts'
import { saveOverlay } from '../engine/api/work.ts'
import { picturePath } from '../engine/datasets/picture-files.ts'
import { type Output, warn } from './action.ts'
import { importing } from './data-output.ts'

export async function previewConventions(
  context: EngineContext,
  source: PredictionSource,
  folder: string,
): Promise<Output> {
  const fits = await importing(context, 'previewPredictions', source)
  mkdirSync(folder, { recursive: true })
  const overlays: string[] = []
  for (const { box, examples } of fits) {
    for (const [index, { imageId, truth, prediction }] of examples.entries()) {
      const [path, out] = [picturePath(context.db, imageId), join(folder, `${box.replace(':', '_')}-${index + 1}.png`)]
      if (!path) continue
      await saveOverlay(context, { path, trace: { prediction }, truth, out })
      overlays.push(out)
    }
  }
  if (fits.length > 0 && overlays.length === 0) warn("Nothing was drawn, as the dataset's images are missing.")
  const lines = fits.map(
    ({ box, accuracy, rows }) => `--box ${box}: ${formatPercent(accuracy)} correct on ${plural(rows, 'row')}`,
  )
  const text =
    fits.length > 0
      ? [...lines, `${plural(overlays.length, 'overlay')} in ${folder}.`].join('\n')
      : 'No reply holds a box to read.'
  return { json: { fits, overlays }, text }
}
