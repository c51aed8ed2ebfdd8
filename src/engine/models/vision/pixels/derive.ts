import { type Box, clip, type Size } from '../../../../core/geometry/box.ts'
import { toMask } from '../../../../core/geometry/mask.ts'
import { type Raster, type Transform, toCopy } from '../../../../core/geometry/transform.ts'
import { paintOut } from './paint-out.ts'

const GREY = 128

/** The changed copy of an image's pixels. */
export function derive(image: Raster, transform: Transform): Raster {
  switch (transform.kind) {
    case 'mirror':
    case 'pad':
      return toCopy(transform, image).raster(image, GREY)
    case 'blank':
      return { ...image, data: new Uint8Array(image.data.length).fill(GREY) }
    case 'erase':
      return paintOut(image, ofSize(toMask(transform.outline, image), image))
    case 'cover':
      return covered(image, clip(transform.box, image))
  }
}

function ofSize(mask: Raster, { width, height }: Size): Raster {
  if (mask.width === width && mask.height === height) return mask
  throw new Error(`it is ${width} x ${height}, but its target's mask is ${mask.width} x ${mask.height}`)
}

function covered(image: Raster, { x1, y1, x2, y2 }: Box): Raster {
  const data = new Uint8Array(image.data)
  for (let y = Math.round(y1); y < Math.round(y2); y++)
    data.fill(GREY, (y * image.width + Math.round(x1)) * 3, (y * image.width + Math.round(x2)) * 3)
  return { ...image, data }
}
