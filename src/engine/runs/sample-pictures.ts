import type { Sample } from '../store/samples.ts'
import { type InspectedPicture, isReplaced } from './calls.ts'
import { inspectPicture } from './models-for.ts'
import type { Services } from './services.ts'

/** Samples come image by image, so remembering the last one spares all but one look at each file. */
export class SamplePictures {
  readonly #services: Services
  #last: { imageId: number; picture: Promise<InspectedPicture> } | undefined

  constructor(services: Services) {
    this.#services = services
  }

  of(sample: Sample): Promise<InspectedPicture> {
    if (this.#last?.imageId !== sample.imageId)
      this.#last = { imageId: sample.imageId, picture: inspectSample(this.#services, sample) }
    return this.#last.picture
  }

  /** Whether the file is another by now. If so, `of` looks at it again. */
  async hasChanged(picture: InspectedPicture): Promise<boolean> {
    const changed = await isReplaced(this.#services, picture)
    if (changed) this.#last = undefined
    return changed
  }
}

async function inspectSample(
  services: Services,
  { imagePath, imageName, width, height }: Sample,
): Promise<InspectedPicture> {
  if (!imagePath) throw new Error(`The image ${imageName} is missing. Link its folder to the dataset, then resume.`)
  const picture = await inspectPicture(services, imagePath)
  // Boxes on a resized copy would be scored against the wrong pixels, and silently.
  if (width && height && (picture.width !== width || picture.height !== height)) {
    throw new Error(
      `${imageName} is ${picture.width} x ${picture.height}, but its labels are for ${width} x ${height}.`,
    )
  }
  return picture
}
