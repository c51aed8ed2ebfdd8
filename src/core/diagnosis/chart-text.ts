import { LENGTH_LABELS, SIZE_LABELS } from '../facets/buckets.ts'
import type { BoxSet } from './sweep.ts'

export type Dimension = 'split' | 'category' | 'size' | 'length' | 'wording'

export const BREAKDOWN_TEXT: Record<
  Dimension,
  { title: string; description: string; labels?: Record<string, string> }
> = {
  split: { title: 'By split', description: 'Accuracy, its 95% interval and the samples scored' },
  category: { title: 'By category', description: 'The most frequent first; a pale bar rests on one image' },
  size: { title: 'By target size', description: "The true box's share of the image", labels: SIZE_LABELS },
  length: { title: 'By expression length', description: 'In words', labels: LENGTH_LABELS },
  wording: {
    title: 'By kind of wording',
    description: 'Found by word lists; an expression may have several kinds, or none',
    labels: { position: 'Position', colour: 'Colour', order: 'Order', relation: 'Relation' },
  },
}

export function groupLabel(dimension: Dimension, key: string): string {
  return BREAKDOWN_TEXT[dimension].labels?.[key] ?? (key || 'None')
}

export const BOX_SET_NAMES: Record<BoxSet, string> = { raw: 'Raw boxes', nms: 'After NMS', candidates: 'Candidates' }
/** The axis of box counts is logarithmic, and starts here. */
export const FEWEST_BOXES = 0.5
