import { readSegmentation } from '../../core/answers/segmentation.ts'
import { InputError } from '../../core/errors.ts'
import { requireFit, runsOf, sizeOfMask } from '../../core/geometry/mask.ts'
import { requirePolygon } from '../../core/geometry/region.ts'
import { unpacked } from '../../core/mapping/paths.ts'
import type { Segmentation } from '../../core/sample.ts'
import { IGNORE_FIELD } from '../../core/scoring/masks.ts'
import type { DatasetImage } from '../store/imported-rows.ts'
import { atRow } from './formats/mapped.ts'
import type { ReadSample } from './read-sample.ts'

/** Checks each mask against its image, now that the sizes are known. An image that is missing takes its mask's size. */
export function placeMasks(samples: readonly ReadSample[], images: readonly DatasetImage[]): void {
  const byName = new Map(images.map((image) => [image.name, image]))
  for (const sample of samples) {
    if (!sample.segmentation && !sample.fields?.[IGNORE_FIELD]) continue
    const image = byName.get(sample.image) as DatasetImage
    atRow({ where: `The sample "${sample.idIsDerived ? sample.expression : sample.id}"` }, () => {
      for (const mask of [sample.segmentation, readIgnored(sample)]) if (mask) fitToImage(mask, image)
    })
    keepPolygonTarget(sample)
  }
}

function fitToImage(mask: Segmentation, image: DatasetImage): void {
  if (Array.isArray(mask)) {
    mask.forEach(requirePolygon)
    return
  }
  runsOf(mask)
  const { width, height } = image
  if (width && height) requireFit(mask, { width, height }, image.name)
  else Object.assign(image, sizeOfMask(mask))
}

/** Also puts it back among the metadata in COCO's own form, which scoring reads. */
function readIgnored({ fields }: ReadSample): Segmentation | null {
  if (!fields?.[IGNORE_FIELD]) return null
  const ignored = readSegmentation(unpacked(fields[IGNORE_FIELD]))
  if (ignored === undefined) throw new InputError(`Its ${IGNORE_FIELD} is neither COCO polygons nor RLE.`)
  fields[IGNORE_FIELD] = ignored
  return ignored
}

/** OSWorld-G's mark for a target that a click must hit inside its polygon. An export of the dataset keeps the mark. */
function keepPolygonTarget(sample: ReadSample): void {
  const { truth, segmentation, fields } = sample
  if (fields?.box_type !== 'polygon' || !Array.isArray(segmentation) || segmentation.length !== 1) return
  if (truth?.length === 1) sample.truth = truth.map((box) => ({ ...box, polygon: segmentation[0] }))
}
