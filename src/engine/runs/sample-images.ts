import type { Sample } from '../store/samples.ts'
import { type InspectedImage, isReplaced } from './calls.ts'
import { inspectImage } from './models-for.ts'
import type { Services } from './services.ts'

/** Samples come image by image, so remembering the last one spares all but one look at each file. */
export class SampleImages {
  readonly #services: Services
  #last: { imageId: number; image: Promise<InspectedImage> } | undefined

  constructor(services: Services) {
    this.#services = services
  }

  of(sample: Sample): Promise<InspectedImage> {
    if (this.#last?.imageId !== sample.imageId)
      this.#last = { imageId: sample.imageId, image: inspectSample(this.#services, sample) }
    return this.#last.image
  }

  /** Whether the file is another by now. If so, `of` looks at it again. */
  async hasChanged(image: InspectedImage): Promise<boolean> {
    const changed = await isReplaced(this.#services, image)
    if (changed) this.#last = undefined
    return changed
  }
}

async function inspectSample(
  services: Services,
  { imagePath, imageName, width, height }: Sample,
): Promise<InspectedImage> {
  if (!imagePath) throw new Error(`The image ${imageName} is missing. Link its folder to the dataset, then resume.`)
  const image = await inspectImage(services, imagePath)
  // Boxes on a resized copy would be scored against the wrong pixels, and silently.
  if (width && height && (image.width !== width || image.height !== height)) {
    throw new Error(`${imageName} is ${image.width} x ${image.height}, but its labels are for ${width} x ${height}.`)
  }
  return image
}
