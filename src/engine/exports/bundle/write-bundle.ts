import { readFileSync, statSync } from 'node:fs'
import { InputError } from '../../../core/errors.ts'
import { isFile } from '../../datasets/find-images.ts'
import type { ExportSet } from '../export-set.ts'
import {
  BUNDLE_FORMAT,
  BUNDLE_VERSION,
  type Entry,
  type Header,
  portableImageName,
  portableSettings,
} from './format.ts'

const MAX_PICTURE_BYTES = 50_000_000

/** Pending results are left out. */
export function* bundleLines(exported: ExportSet, withImages: boolean): Generator<string> {
  const { dataset, run } = exported
  if (!run) throw new InputError('A file for a colleague holds a run. Choose one.')
  const header: Header = {
    format: BUNDLE_FORMAT,
    version: BUNDLE_VERSION,
    dataset: { name: dataset.name, fingerprint: dataset.fingerprint },
    run: { name: run.name, settings: portableSettings(run.settings), total: run.total, warnings: run.warnings },
  }
  yield line(header)
  const packed = new Set<number>()
  for (const row of exported.rows()) {
    const { result, trace, imagePath, expression, truth, split, width, height, category, segmentation, origin } = row
    if (!result || result.outcome === 'pending') continue
    const image = portableImageName(row.imageName)
    if (withImages && imagePath && !packed.has(row.imageId) && isFile(imagePath)) {
      packed.add(row.imageId)
      yield line({ picture: image, base64: pictureBytes(imagePath).toString('base64') })
    }
    const entry: Entry = {
      sample: {
        id: row.sourceId,
        image,
        expression,
        truth,
        split,
        width,
        height,
        category,
        segmentation,
        origin,
        fields: row.fields,
      },
      result: { outcome: result.outcome, prediction: result.prediction, trace },
      correction: row.correction,
      tags: row.tags,
      note: row.note,
      reviewed: row.reviewed,
    }
    yield line(entry)
  }
}

function line(value: unknown): string {
  return `${JSON.stringify(value)}\n`
}

function pictureBytes(path: string): Buffer {
  if (statSync(path).size <= MAX_PICTURE_BYTES) return readFileSync(path)
  throw new InputError(`${path} is over 50 MB, too large to include. Export without the images.`)
}
