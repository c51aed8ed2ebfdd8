import { encodeRegion, regionOf } from '../../src/core/geometry/mask.ts'
import { scoreMask } from '../../src/core/scoring/masks.ts'

export const rectangle = (x1, y1, x2, y2) => [[x1, y1, x2, y1, x2, y2, x1, y2]]
export const rle = (polygons, size) => encodeRegion(regionOf(polygons, size))

/** Of two RLEs. */
export const maskIou = (a, b) =>
  scoreMask('chosen', [a], { segmentation: b }, { width: a.size[1], height: a.size[0] }).iou
