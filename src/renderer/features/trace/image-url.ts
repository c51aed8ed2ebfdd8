import type { Image } from '../../../contract/traces.ts'
import type { ImageView } from '../../../core/pipeline/ports.ts'

/** Enough to zoom into, without sending all of a huge photograph. */
const LARGEST_SIDE = 4096

/** Null when the image is missing. An image of unknown size comes whole, since its pixels then place the boxes. */
export function imageUrl(image: Image, maxSide = LARGEST_SIDE, view?: ImageView): string | null {
  if (image.isMissing) return null
  const query = new URLSearchParams(image.size ? { size: String(maxSide) } : {})
  if (view) query.set('view', JSON.stringify(view))
  return `/images/${image.id}?${query}`
}
