import type { Picture } from '../../../contract/traces.ts'
import type { PictureView } from '../../../core/pipeline/ports.ts'

/** Enough to zoom into, without sending all of a huge photograph. */
const LARGEST_SIDE = 4096

/** Null when the image is missing. A picture of unknown size comes whole, since its pixels then place the boxes. */
export function pictureUrl(picture: Picture, maxSide = LARGEST_SIDE, view?: PictureView): string | null {
  if (picture.isMissing) return null
  const query = new URLSearchParams(picture.size ? { size: String(maxSide) } : {})
  if (view) query.set('view', JSON.stringify(view))
  return `/images/${picture.id}?${query}`
}
