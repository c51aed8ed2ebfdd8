import { examples, plural } from '../../core/format.ts'
import type { DatasetImage } from '../store/imported-rows.ts'
import type { ReadSample } from './read-sample.ts'

/** COCO's own boxes overshoot their image by a pixel now and then. */
const SLACK = 2

export function splitWarnings(splits: (string | null)[]): string[] {
  const names = [...new Set(splits)].filter((name) => name !== null)
  return [...Map.groupBy(names, (name) => name.toLowerCase()).values()]
    .filter((alike) => alike.length > 1)
    .map((alike) => `The splits ${alike.join(' and ')} differ only in letter case, and are counted apart.`)
}

/** Signs that a file's boxes are not in the convention that it declares. */
export function labelWarnings(samples: ReadSample[], images: DatasetImage[]): string[] {
  const labelled = samples.filter(({ truth }) => truth?.length)
  if (labelled.length > 0 && labelled.every(({ truth }) => truth?.every(({ x2, y2 }) => Math.max(x2, y2) <= 2))) {
    return ['Every box lies within two pixels of the corner. Boxes must be in pixels, not fractions of the image.']
  }
  const byName = new Map(images.map((image) => [image.name, image]))
  const outside = labelled.filter(({ image, truth }) => {
    const { width, height } = byName.get(image) ?? {}
    return width && height && truth?.some(({ x1, y1, x2, y2 }) => Math.max(-x1, -y1, x2 - width, y2 - height) > SLACK)
  })
  if (outside.length === 0) return []
  const shown = examples(
    outside.map(({ image }) => image),
    1,
  )
  return [
    `The box of ${plural(outside.length, 'sample')} reaches outside the image (${shown}). Are xywh and xyxy mixed up?`,
  ]
}
