import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { PredictionSource } from '../contract/datasets.ts'
import type { Fit } from '../core/errors.ts'
import { formatPercent, plural } from '../core/format.ts'
import type { EngineContext } from '../engine/api/context.ts'
import { saveOverlay } from '../engine/api/work.ts'
import { imagePath } from '../engine/datasets/image-files.ts'
import { type Output, plain, warn } from './action.ts'
import { importing } from './data-output.ts'

async function drawFits(context: EngineContext, fits: readonly Fit[], folder: string): Promise<string[]> {
  mkdirSync(folder, { recursive: true })
  const overlays: string[] = []
  for (const { box, examples } of fits) {
    for (const [index, { imageId, file, truth, prediction }] of examples.entries()) {
      const [path, out] = [
        imageId < 0 ? file : imagePath(context.db, imageId),
        join(folder, `${box.replace(':', '_')}-${index + 1}.png`),
      ]
      if (!path) continue
      await saveOverlay(context, { path, trace: { prediction }, truth, out })
      overlays.push(out)
    }
  }
  if (fits.length > 0 && overlays.length === 0) warn("Nothing was drawn, as the dataset's images are missing.")
  return overlays
}

/** Draws a few answers under both conventions, and says where. */
export async function showMisreading(
  context: EngineContext,
  { own, better }: Record<'own' | 'better', Fit>,
): Promise<void> {
  const folder = join(context.workspace, 'conventions')
  rmSync(folder, { recursive: true, force: true })
  const overlays = await drawFits(context, [own, better], folder)
  if (overlays.length > 0) console.error(plain(`Overlays of ${own.box} and of ${better.box} are in ${folder}.`))
}

export async function previewConventions(
  context: EngineContext,
  source: PredictionSource,
  folder: string,
): Promise<Output> {
  const { fits } = await importing(context, 'previewPredictions', source)
  const overlays = await drawFits(context, fits, folder)
  const lines = fits.map(
    ({ box, accuracy, rows }) => `--box ${box}: ${formatPercent(accuracy)} correct on ${plural(rows, 'row')}`,
  )
  const text =
    fits.length > 0
      ? [...lines, `${plural(overlays.length, 'overlay')} in ${folder}.`].join('\n')
      : 'No convention is needed: no reply holds a box to read, and no other one fits the fields better.'
  return { json: { fits, overlays }, text }
}
