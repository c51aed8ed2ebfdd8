import { formatDecimal, formatPercent } from '../format.ts'
import type { Interval } from '../statistics/statistics.ts'
import type { ScoringRule } from './score.ts'

export const NO_FIGURE = '-'

/** A share in percent, without the sign. */
export function points(share: number | null | undefined, decimals = 1): string {
  return share === null || share === undefined ? NO_FIGURE : formatDecimal(100 * share, decimals)
}

export function percent(share: number | null): string {
  return share === null ? NO_FIGURE : formatPercent(share)
}

export function signedPoints(share: number): string {
  const text = points(share)
  return Number(text) > 0 ? `+${text}` : text
}

export function range(interval: Interval | null | undefined, format: (share: number) => string = points): string {
  return interval ? interval.map((end) => format(end)).join(' to ') : NO_FIGURE
}

export function roughly(value: number | null): string {
  return value === null ? NO_FIGURE : value.toLocaleString('en', { maximumSignificantDigits: 3 })
}

/** Never rounded up to the 0.05 that it is judged against. */
export function pText(p: number): string {
  if (p < 0.001) return 'p < 0.001'
  return `p = ${p < 0.05 ? Math.min(p, 0.049).toFixed(3) : p.toFixed(p < 0.1 ? 3 : 2)}`
}

export function ruleText({ threshold, inclusive }: ScoringRule): string {
  return `IoU ${inclusive ? 'at least' : 'above'} ${threshold}`
}
