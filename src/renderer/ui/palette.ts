import type { Blame } from '../../core/analysis/score.ts'
import { coloursOfRun } from '../../core/runs/colours.ts'

export function runColour(runId: number): string {
  return `light-dark(${coloursOfRun(runId).join(', ')})`
}

export function blameColour(blame: Blame): string {
  return `var(--blame-${blame})`
}
