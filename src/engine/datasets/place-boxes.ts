import { boxFromNumbers } from '../../core/answers/conventions.ts'
import { InputError } from '../../core/errors.ts'
import { toXyxy } from '../../core/geometry/box.ts'
import { movePolygons } from '../../core/geometry/outline.ts'
import type { DatasetImage } from '../store/imported-rows.ts'
import type { ReadSample } from './read-sample.ts'

/** Turns boxes that are in another scale into pixels, now that the images' sizes are known. */
export function placeBoxes(samples: readonly ReadSample[], images: readonly DatasetImage[]): void {
  const unplaced = samples.filter((sample) => sample.unplaced && sample.truth?.length)
  const byName = new Map(unplaced.length > 0 ? images.map((image) => [image.name, image]) : [])
  for (const sample of unplaced) {
    const { convention, isOutlineToo } = sample.unplaced as NonNullable<ReadSample['unplaced']>
    const { width, height } = byName.get(sample.image) ?? {}
    // A mask is in pixels whatever the convention, and so is the box around it.
    if (isOutlineToo && !Array.isArray(sample.segmentation)) continue
    if (!width || !height)
      throw new InputError(
        `A ${convention} box needs the size of ${sample.image}, which was not found. Give the images' folder.`,
      )
    const frame = { image: { width, height } }
    sample.truth =
      sample.truth?.map((box) => boxFromNumbers({ numbers: toXyxy(box), order: 'xyxy' }, convention, frame)) ?? null
    if (!isOutlineToo || !Array.isArray(sample.segmentation)) continue
    sample.segmentation = movePolygons(sample.segmentation, (...numbers) => {
      const { x1, y1 } = boxFromNumbers({ numbers, order: 'xy' }, convention, frame)
      return [x1, y1]
    })
  }
}
