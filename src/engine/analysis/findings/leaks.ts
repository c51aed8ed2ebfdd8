import type { Column } from '../../browse/column.ts'

/** What harnesses and logs call a score, or the answer itself. */
const OF_THE_RESULT = new Set(
  `correct incorrect wrong right iou giou ciou hit miss acc accuracy reward success passed verdict outcome result error
   failure failed match matched loss score confidence pred prediction predicted answer output response`.split(/\s+/),
)
/** The share of the verdict's variance above which a field only restates it. */
const RESTATES = 0.8

/**
 * Whether a field of the predictions was made from their results, by its name or because it all but gives the verdict.
 * "Accuracy is 0% where iou is below 0.5" is no finding.
 */
export function isOfResult(name: string, column: Column, rows: Int32Array, isWrong: Uint8Array): boolean {
  const words = name
    .replace(/(?<=\p{Ll}{2})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .split(/\P{L}+/u)
  if (words.some((word) => OF_THE_RESULT.has(word))) return true
  const { codes, values } = column.state
  const [counts, sums] = [new Float64Array(values.length), new Float64Array(values.length)]
  let wrong = 0
  for (const row of rows) {
    ;(counts[codes[row] as number] as number)++
    ;(sums[codes[row] as number] as number) += isWrong[row] as number
    wrong += isWrong[row] as number
  }
  const left = sums.reduce((total, sum, code) => total + (sum && sum * (1 - sum / (counts[code] as number))), 0)
  // A name for each sample gives the verdict too, and makes no group anyway.
  return values.length < rows.length / 4 && left < (1 - RESTATES) * wrong * (1 - wrong / rows.length)
}
