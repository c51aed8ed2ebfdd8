import type { Blame } from '../../core/analysis/score.ts'
import { coloursOfRun } from '../../core/runs/colours.ts'

const SERIES_COLOURS = 6

export function seriesColour(index: number): string {
  return `var(--series-${(index % SERIES_COLOURS) + 1})`
}

export function runColour(runId: number): string {
  return `light-dark(${coloursOfRun(runId).join(', ')})`
}

export function blameColour(blame: Blame): string {
  return `var(--blame-${blame})`
}
