import { formatCount } from '../format.ts'

/** Of the partitions that papers report: unc for RefCOCO and RefCOCO+, umd for RefCOCOg. */
export const OFFICIAL_COUNTS: ReadonlyMap<string, { expressions: number; images: number }> = new Map([
  ['refcoco_train', { expressions: 120_624, images: 16_994 }],
  ['refcoco_val', { expressions: 10_834, images: 1500 }],
  ['refcoco_testA', { expressions: 5657, images: 750 }],
  ['refcoco_testB', { expressions: 5095, images: 750 }],
  ['refcoco+_train', { expressions: 120_191, images: 16_992 }],
  ['refcoco+_val', { expressions: 10_758, images: 1500 }],
  ['refcoco+_testA', { expressions: 5726, images: 750 }],
  ['refcoco+_testB', { expressions: 4889, images: 750 }],
  ['refcocog_train', { expressions: 80_512, images: 21_899 }],
  ['refcocog_val', { expressions: 4896, images: 1300 }],
  ['refcocog_test', { expressions: 9602, images: 2600 }],
])

/** The official splits in the order of papers' tables, then the rest by name. */
export function inSplitOrder(a: string | null, b: string | null): number {
  const official = [...OFFICIAL_COUNTS.keys()]
  const place = (split: string | null): number =>
    split !== null && official.includes(split) ? official.indexOf(split) : official.length + Number(split === null)
  return place(a) - place(b) || (a ?? '').localeCompare(b ?? '', 'en')
}

export function countWarnings(splits: readonly { name: string; samples: number }[]): string[] {
  const differing = splits.flatMap(({ name, samples }) => {
    const official = OFFICIAL_COUNTS.get(name)?.expressions ?? samples
    return official === samples ? [] : [`${name} has ${formatCount(samples)} expressions, not ${formatCount(official)}`]
  })
  const others = splits
    .map(({ name }) => name)
    .filter((name) => /^refcoco[+g]?[-_]/.test(name) && !OFFICIAL_COUNTS.has(name))
  return [
    differing.length > 0 &&
      `The counts differ from the official splits, so accuracy is not comparable with papers: ${differing.join('; ')}.`,
    others.length > 0 && `Not among the unc and umd splits that papers report: ${others.join(', ')}.`,
  ].filter((warning) => warning !== false)
}
