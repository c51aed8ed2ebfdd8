import type { Box, Size } from '../geometry/box.ts'
import { described, facet, type ValueText } from './facet.ts'

const MOST_COUNTED = 8
const COUNTS: ValueText<string>[] = Array.from({ length: MOST_COUNTED }, (_, place) => ({
  value: `${place + 1}`,
  label: place + 1 === MOST_COUNTED ? `${MOST_COUNTED} or more` : `${place + 1}`,
}))

const countOf = (count: number | null): string | null => (count ? `${Math.min(count, MOST_COUNTED)}` : null)

function countInWords(first: string, last: string, noun: string): string {
  if (last === `${MOST_COUNTED}`) return `${first} or more ${noun}s`
  if (first === last) return `${first} ${noun}${first === '1' ? '' : 's'}`
  return `at most ${last} ${noun}s`
}

/** The third of the image that holds the centre of a sample's only target: 0, 1 or 2. */
function thirdOf(truth: readonly Box[] | null, size: Size | null, axis: 'x' | 'y'): number {
  const box = truth?.length === 1 ? truth[0] : undefined
  if (!box || !size) return -1
  const centre = axis === 'x' ? (box.x1 + box.x2) / 2 / size.width : (box.y1 + box.y2) / 2 / size.height
  return Math.max(0, Math.min(2, Math.floor(3 * centre)))
}

const ACROSS = ['left', 'middle', 'right'] as const
const DOWN = ['top', 'middle', 'bottom'] as const
const LONG = 1.5

/** The facets of a target's shape, its place, its company and its look. */
export const TARGET_FACETS = {
  shape: facet({
    source: 'sample',
    label: 'Target shape',
    description: 'Tall or wide where one side is over 1.5 times the other',
    isFolded: true,
    values: described(['tall', 'square', 'wide'], { tall: 'Tall', square: 'Roughly square', wide: 'Wide' }),
    where: (shape) => `the target is ${shape === 'square' ? 'roughly square' : shape}`,
    of({ truth }) {
      const box = truth?.length === 1 ? truth[0] : undefined
      if (!box) return null
      const [width, height] = [box.x2 - box.x1, box.y2 - box.y1]
      if (height > LONG * width) return 'tall'
      return width > LONG * height ? 'wide' : 'square'
    },
  }),
  across: facet({
    source: 'sample',
    label: 'Place across',
    description: "The third of the image that holds the target's centre",
    isFolded: true,
    values: described(ACROSS, { left: 'Left', middle: 'Middle', right: 'Right' }),
    where: (third) => `the target is in the ${third === 'middle' ? 'middle third across' : `${third} third`}`,
    of: ({ truth, imageSize }) => ACROSS[thirdOf(truth, imageSize, 'x')] ?? null,
  }),
  down: facet({
    source: 'sample',
    label: 'Place down',
    description: "The third of the image that holds the target's centre",
    isFolded: true,
    values: described(DOWN, { top: 'Top', middle: 'Middle', bottom: 'Bottom' }),
    where: (third) => `the target is in the ${third === 'middle' ? 'middle third down' : `${third} third`}`,
    of: ({ truth, imageSize }) => DOWN[thirdOf(truth, imageSize, 'y')] ?? null,
  }),
  objects: facet({
    source: 'sample',
    label: 'Labelled objects',
    description: "The different ground-truth boxes among the image's samples",
    isFolded: true,
    isOrdered: true,
    values: COUNTS,
    where: (first, last) => `the image has ${countInWords(first, last, 'labelled object')}`,
    of: ({ objects }) => countOf(objects),
  }),
  sameCategory: facet({
    source: 'sample',
    label: 'Objects of its category',
    description: "The image's labelled objects of the target's category, with the target",
    isFolded: true,
    isOrdered: true,
    values: COUNTS,
    where: (first, last) => `the image has ${countInWords(first, last, 'labelled object')} of the target's category`,
    of: ({ objectsOfCategory }) => countOf(objectsOfCategory),
  }),
  lookAlikes: facet({
    source: 'sample',
    label: 'Group of look-alikes',
    description: 'Targets whose crops look alike; a bar opens their images',
    isFolded: true,
    values: 'text',
    order: (a, b) => Number(a) - Number(b),
    where: (group) => `the target looks like those of group ${group}`,
    of: ({ lookAlikes }) => (lookAlikes === null ? null : `${lookAlikes}`),
  }),
}
