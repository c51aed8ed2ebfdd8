import { InputError } from '../../core/errors.ts'
import type { DatasetImage } from '../store/imported-rows.ts'
import { imageKey } from './image-names.ts'
import type { ReadSample } from './read-sample.ts'

/** The stored images and those of the samples. A sample's image is renamed to the name that the dataset has for it. */
export function listImages(samples: ReadSample[], stored: DatasetImage[]): DatasetImage[] {
  const images = new Map(stored.map((image) => [imageKey(image.name), { ...image }]))
  const stated = new Set<DatasetImage>()
  for (const sample of samples) {
    const key = imageKey(sample.image)
    const image = images.get(key) ?? { name: sample.image, path: null, width: null, height: null }
    images.set(key, image)
    sample.image = image.name
    image.path = sample.file ?? image.path
    const { width, height } = sample
    if (!width || !height) continue
    if (stated.has(image) && (width !== image.width || height !== image.height)) {
      throw new InputError(
        `${image.name} is given two sizes, ${image.width} x ${image.height} and ${width} x ${height}. Width and height are the image's, not the box's.`,
      )
    }
    stated.add(Object.assign(image, { width, height }))
  }
  return [...images.values()]
}
