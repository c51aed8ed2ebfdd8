import type { Blame } from '../../core/analysis/score.ts'

const SERIES_COLOURS = 6

export function seriesColour(index: number): string {
  return `var(--series-${(index % SERIES_COLOURS) + 1})`
}

export function blameColour(blame: Blame): string {
  return `var(--blame-${blame})`
}
